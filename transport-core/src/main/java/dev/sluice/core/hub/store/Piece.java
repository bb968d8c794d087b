package dev.sluice.core.hub.store;

import org.jspecify.annotations.Nullable;

/**
 * The outcome of one read.
 *
 * @param events how many events end in the bytes that were read
 * @param next where to read on
 * @param loss what is wrong right after those bytes, if anything
 * @param lossStart where the loss begins; it ends at {@code next}
 */
public record Piece(int events, Place next, @Nullable Loss loss, long lossStart) {
    /** Why a reader cannot go on from where it is. */
    public enum Loss {
        /** Retention has deleted the events. */
        EXPIRED,
        /** The events are damaged or missing, or too large for today's {@code maxEventSize}. */
        UNREADABLE,
        /** The position is in the middle of an event. */
        MISPLACED
    }
}
