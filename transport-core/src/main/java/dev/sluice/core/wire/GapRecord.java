package dev.sluice.core.wire;

import dev.sluice.Gap;
import dev.sluice.client.BridgeStep;
import dev.sluice.client.PatternShape;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;

/**
 * A bridge's gap in the log. It has an event's envelope and no payload, so whatever only moves or counts events need not know of it. Its
 * tag is the byte 1, which no event's tag has, then {@code 1} for one lost event or {@code ?} for an unknown number, the
 * patterns, a tab, and the rules. Line feeds stand between the patterns, and between the rules.
 *
 * @param single whether exactly one event is lost
 * @param patterns the tags that may be missing
 * @param rules the patterns under which the bridge may publish
 */
public record GapRecord(boolean single, List<String> patterns, List<String> rules) {
    private static final byte MARK = 1;
    private static final byte SINGLE = '1';
    private static final int MAX_RULE_BYTES = Text.MAX_TAG_BYTES - BridgeStep.MAX_PATTERN_BYTES - 2;

    /** Whether a tag with this first byte is a gap's. */
    public static boolean isGap(byte first) {
        return first == MARK;
    }

    /** Whether the envelope whose header is at an index is a gap's. */
    public static boolean isGap(ByteBuffer in, int at) {
        return isGap(in.get(at + Envelope.tagOffset(in.getLong(at))));
    }

    /** What a subscriber gets for the gap whose tag starts at an index. */
    public static Gap toGap(byte[] bytes, int tagAt) {
        return new Gap(Gap.Cause.BRIDGED, bytes[tagAt + 1] == SINGLE ? OptionalLong.of(1) : OptionalLong.empty());
    }

    /** Reads the gap's tag in the first bytes of the array. */
    public static GapRecord read(byte[] tag, int length) {
        String[] halves = new String(tag, 2, length - 2, StandardCharsets.UTF_8).split("\t", -1);
        return new GapRecord(tag[1] == SINGLE, List.of(halves[0].split("\n", -1)), List.of(halves[1].split("\n", -1)));
    }

    /** Its tag. Patterns or rules that do not fit are widened, and the number lost is then unknown. */
    public byte[] tag() {
        List<String> fitting = PatternShape.widenedToFit(patterns, BridgeStep.MAX_PATTERN_BYTES);
        String text = (char) MARK
                + (single && fitting.equals(patterns) ? "1" : "?")
                + String.join("\n", fitting)
                + "\t"
                + String.join("\n", PatternShape.widenedToFit(rules, MAX_RULE_BYTES));
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
