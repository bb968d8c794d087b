package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.LogReader;
import dev.sluice.core.wire.Envelope;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;

/**
 * The first bytes of a tag, for which patterns such as {@code job/*} have been tried. Those give the same answer for every
 * tag that goes on from these bytes. It compares them where they lie in the log, a word at a time from their end. The last
 * word may reach back into the event's header, which is masked out.
 */
final class TagStart {
    private static final int NONE = Integer.MAX_VALUE;

    private final long[] words = new long[Text.MAX_TAG_BYTES / Long.BYTES];
    private int length = NONE;

    /**
     * Keeps as much of an event's tag as the longest pattern looks at, and always the first byte, which marks a bridge's
     * gap. It keeps nothing that a dead letter's tag could start with, since patterns treat those apart.
     */
    void keep(LogReader event, int longestPattern) {
        ByteBuffer page = event.page();
        int at = event.offset();
        long lengths = page.getLong(at);
        int tagAt = at + Envelope.tagOffset(lengths);
        length = Math.max(1, longestPattern);
        if (!goesOn(lengths) || page.get(tagAt) == '$') {
            forget();
            return;
        }
        for (int i = 0, left = length; left > 0; i++, left -= Long.BYTES) {
            words[i] = word(page, tagAt, left);
        }
    }

    void forget() {
        length = NONE;
    }

    /** Whether the answers hold for the event that a reader has loaded. */
    boolean covers(LogReader event) {
        return length != NONE
                && covers(event.page(), event.offset(), event.page().getLong(event.offset()));
    }

    /** Whether the answers hold for the event with these lengths, whose header is at an index of a page. */
    boolean covers(ByteBuffer page, int at, long lengths) {
        if (!goesOn(lengths)) {
            return false;
        }
        int tagAt = at + Envelope.tagOffset(lengths);
        int i = 0;
        int left = length;
        for (; left > Long.BYTES; left -= Long.BYTES) {
            if (words[i++] != word(page, tagAt, left)) {
                return false;
            }
        }
        return words[i] == word(page, tagAt, left);
    }

    /** A tag that ends with these bytes may also match a pattern without a star. */
    private boolean goesOn(long lengths) {
        return Envelope.tagLength(lengths) > length;
    }

    /** The bytes of a tag before an index, at most a word of them. */
    private static long word(ByteBuffer page, int tagAt, int end) {
        long word = page.getLong(tagAt + end - Long.BYTES);
        return end >= Long.BYTES ? word : word & ((1L << (end * Byte.SIZE)) - 1);
    }
}
