package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.LogReader;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Text;
import java.util.Arrays;

/**
 * The first bytes of a tag, for which patterns such as {@code job/*} have been tried. Those give the same answer for every
 * tag that goes on from these bytes, unless one is a dead letter's.
 */
final class TagStart {
    private static final int NONE = Integer.MAX_VALUE;

    private final byte[] bytes = new byte[Text.MAX_TAG_BYTES];
    private int length = NONE;

    /** Keeps as much of a tag as the longest pattern looks at, and always the first byte, which marks a bridge's gap. */
    void keep(LogReader event, int longestPattern) {
        length = Math.max(1, longestPattern);
        if (goesOn(event)) {
            System.arraycopy(event.tag(), 0, bytes, 0, length);
        } else {
            forget();
        }
    }

    void forget() {
        length = NONE;
    }

    /** Whether the answers hold for this tag too. */
    boolean covers(LogReader event) {
        return goesOn(event) && Arrays.equals(bytes, 0, length, event.tag(), 0, length);
    }

    /** A tag that ends with these bytes may also match a pattern without a star. */
    private boolean goesOn(LogReader event) {
        return event.tagLength() > length && !DeadLetters.isDeadLetter(event.tag(), event.tagLength());
    }
}
