package dev.sluice.core.hub.log;

import dev.sluice.core.wire.Envelope;
import dev.sluice.syntax.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Looks at one event of the log at a time, allocating nothing. Not thread-safe. */
public final class LogReader {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final EventLog log;
    private final byte[] tag = new byte[Text.MAX_TAG_BYTES + Long.BYTES];
    private long position;
    private long tagVersion;
    private int tagLength;

    /** Makes a reader that has loaded nothing. */
    public LogReader(EventLog log) {
        this.log = log;
    }

    /** Loads the tag of the event that starts at a position, and returns where it ends. */
    public long load(long position) {
        this.position = position;
        ByteBuffer page = log.page(position);
        int at = log.offset(position);
        long lengths = page.getLong(at);
        int tagOffset = Envelope.tagOffset(lengths);
        int length = Envelope.tagLength(lengths);
        if (copyTag(page, at + tagOffset, length) || length != tagLength) {
            tagLength = length;
            tagVersion++;
        }
        return position + Envelope.size(lengths);
    }

    /** The page of the log that has all of the event but its payload. */
    public ByteBuffer page() {
        return log.page(position);
    }

    /** Where the event starts in its page. */
    public int offset() {
        return log.offset(position);
    }

    /** An array that starts with the tag, and has room to read a whole word at any place in it. It is only lent. */
    public byte[] tag() {
        return tag;
    }

    /** The tag's length. */
    public int tagLength() {
        return tagLength;
    }

    /** A number that changes whenever the tag does. */
    public long tagVersion() {
        return tagVersion;
    }

    /** Says whether any byte may have changed. A tag shorter than a word is not compared. */
    private boolean copyTag(ByteBuffer page, int tagAt, int length) {
        if (length < Long.BYTES) {
            page.get(tagAt, tag, 0, length);
            return true;
        }
        long changed = 0;
        for (int i = 0; i < length - Long.BYTES; i += Long.BYTES) {
            changed |= copyWord(page, tagAt, i);
        }
        return (changed | copyWord(page, tagAt, length - Long.BYTES)) != 0;
    }

    /** Returns the bits that changed. */
    private long copyWord(ByteBuffer page, int tagAt, int index) {
        long word = page.getLong(tagAt + index);
        long before = (long) WORDS.get(tag, index);
        WORDS.set(tag, index, word);
        return word ^ before;
    }
}
