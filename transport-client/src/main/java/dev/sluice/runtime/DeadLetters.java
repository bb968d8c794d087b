package dev.sluice.runtime;

import dev.sluice.SluiceException;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The tags of dead letters, which only a group makes. Each is {@code $sluice/dead/GROUP/TAG}, so that the rules can be
 * applied to the original tag wherever only a tag is at hand.
 */
public final class DeadLetters {
    /** What every dead letter's tag starts with. */
    public static final String PREFIX = "$sluice/dead/";

    /** The header that says why the last attempt failed. */
    public static final String ERROR_HEADER = "sluice-error";

    /** The header with the original tag, where the dead letter's own has no room for it. */
    public static final String TAG_HEADER = "sluice-tag";

    private static final int MAX_ERROR_BYTES = 512;
    private static final byte[] PREFIX_BYTES = PREFIX.getBytes(StandardCharsets.UTF_8);

    private DeadLetters() {}

    /** Whether a tag is a dead letter's. */
    public static boolean isDeadLetter(String tag) {
        return tag.startsWith(PREFIX);
    }

    /** Whether the tag in the first bytes of the array is a dead letter's. */
    public static boolean isDeadLetter(byte[] tag, int length) {
        return length >= PREFIX_BYTES.length
                && tag[0] == '$'
                && Arrays.equals(tag, 0, PREFIX_BYTES.length, PREFIX_BYTES, 0, PREFIX_BYTES.length);
    }

    /** Whether the tag at an index is a dead letter's. */
    public static boolean isDeadLetter(ByteBuffer in, int at, int length) {
        return length >= PREFIX_BYTES.length
                && in.get(at) == '$'
                && in.slice(at, PREFIX_BYTES.length).equals(ByteBuffer.wrap(PREFIX_BYTES));
    }

    /** Whether a subscription's pattern selects a tag. One that starts with a wildcard selects no dead letter. */
    public static boolean selects(Glob pattern, byte[] tag, int length) {
        return pattern.matches(tag, length) && (!isDeadLetter(tag, length) || maySelectAny(pattern));
    }

    /** False where it is plain that a pattern selects no dead letter. */
    public static boolean maySelectAny(Glob pattern) {
        if (!pattern.toString().startsWith("$")) {
            return false;
        }
        byte[] prefix = pattern.prefix();
        int shared = Math.min(prefix.length, PREFIX_BYTES.length);
        return Arrays.equals(prefix, 0, shared, PREFIX_BYTES, 0, shared);
    }

    /** Whether a rule's pattern covers a tag. A dead letter is covered by the rules that cover its original, and no others. */
    public static boolean covers(Glob rule, byte[] tag, int length) {
        if (!isDeadLetter(tag, length)) {
            return rule.matches(tag, length);
        }
        int slash = PREFIX_BYTES.length;
        while (slash < length && tag[slash] != '/') {
            slash++;
        }
        byte[] original = Arrays.copyOfRange(tag, Math.min(slash + 1, length), length);
        return rule.matches(original, original.length);
    }

    /** The tag of a group's dead letter. An original that does not fit is left out, and then only {@code *} covers it. */
    public static String tagOf(String group, String original) {
        String start = PREFIX + group.replace("%", "%25").replace("/", "%2F") + "/";
        String whole = start + original;
        return whole.getBytes(StandardCharsets.UTF_8).length > Text.MAX_TAG_BYTES ? start : whole;
    }

    /** Makes any text fit for {@link #ERROR_HEADER}: one line of at most 512 bytes. */
    public static String asError(String text) {
        ByteBuffer bytes = ByteBuffer.allocate(MAX_ERROR_BYTES);
        String line = Text.escape(text.substring(0, Math.min(text.length(), MAX_ERROR_BYTES)));
        StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(line), bytes, true);
        return new String(bytes.array(), 0, bytes.position(), StandardCharsets.UTF_8);
    }

    /** The refusal of a client's event under such a tag. */
    public static SluiceException refusal(String tag) {
        return new SluiceException(
                SluiceException.Reason.DENIED,
                "denied: the tag " + Text.quote(tag) + " starts with " + PREFIX
                        + ", which is reserved for the dead letters of groups; use another");
    }
}
