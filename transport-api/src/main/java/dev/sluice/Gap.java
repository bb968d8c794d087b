package dev.sluice;

import java.util.OptionalLong;

/**
 * Stands in a subscription's stream at the place where matching events were, or may have been, lost.
 *
 * @param cause why they were lost
 * @param lost exactly how many, or empty when nobody can know; an unknown number may be zero
 */
public record Gap(Cause cause, OptionalLong lost) implements Delivery {
    /** Why events were lost. Later versions may add causes. */
    public enum Cause {
        /** The subscription fell further behind than the log, or its own queue, reaches. */
        OVERRUN,
        /** The cursor is older than the oldest event in the log. */
        CURSOR_TOO_OLD,
        /** The cursor came from another hub, or from an earlier run of this one. */
        OTHER_HUB,
        /** The hub was replaced while the subscription was open. */
        HUB_RESTARTED,
        /** The connection was cut, on a transport that cannot replay. */
        DISCONNECTED,
        /** An event arrived that could not be read. */
        UNREADABLE,
        /** A bridge into this hub lost events at its source, or this hub refused one of its events as too large. */
        BRIDGED
    }
}
