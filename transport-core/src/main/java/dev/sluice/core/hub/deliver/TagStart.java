package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.LogReader;
import dev.sluice.core.wire.Envelope;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;

/**
 * The bytes of a tag that decided a search, by which further tags are known to get the same answer. For patterns such as
 * {@code job/*} those are the first few, and otherwise all.
 *
 * <p>It compares them where they lie in the log, a word at a time from their end. The last word may reach back into the
 * event's header, which is masked out.
 */
final class TagStart {
    private static final int NONE = Integer.MAX_VALUE;

    private final long[] words = new long[Text.MAX_TAG_BYTES / Long.BYTES];
    private int length = NONE;
    private boolean whole;

    /**
     * Keeps as much of an event's tag as the longest pattern looks at, and always the first byte, which marks a bridge's
     * gap. It keeps nothing that a dead letter's tag could start with, since patterns treat those apart.
     */
    void keep(LogReader event, int longestPattern) {
        length = Math.max(1, longestPattern);
        whole = false;
        if (hasLength(event.tagLength()) && event.tag()[0] != '$') {
            copyWords(event);
        } else {
            forget();
        }
    }

    /** Keeps all of an event's tag, so that it covers that tag alone. */
    void keepWhole(LogReader event) {
        length = event.tagLength();
        whole = true;
        copyWords(event);
    }

    void forget() {
        length = NONE;
    }

    /** Whether the answer holds for the event that a reader has loaded. */
    boolean covers(LogReader event) {
        return length != NONE && covers(event.page(), event.offset());
    }

    /** Whether the answer holds for the event whose header is at an index of a page. */
    boolean covers(ByteBuffer page, int at) {
        long lengths = page.getLong(at);
        if (!hasLength(Envelope.tagLength(lengths))) {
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

    /** A tag must go on from the first few bytes, since one that ends there may also match a pattern without a star. */
    private boolean hasLength(int tagLength) {
        return whole ? tagLength == length : tagLength > length;
    }

    private void copyWords(LogReader event) {
        ByteBuffer page = event.page();
        int tagAt = event.offset() + Envelope.tagOffset(page.getLong(event.offset()));
        for (int i = 0, left = length; left > 0; i++, left -= Long.BYTES) {
            words[i] = word(page, tagAt, left);
        }
    }

    /** The bytes of a tag before an index, at most a word of them. */
    private static long word(ByteBuffer page, int tagAt, int end) {
        long word = page.getLong(tagAt + end - Long.BYTES);
        return end >= Long.BYTES ? word : word & ((1L << (end * Byte.SIZE)) - 1);
    }
}
