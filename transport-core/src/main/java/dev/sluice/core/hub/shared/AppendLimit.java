package dev.sluice.core.hub.shared;

import dev.sluice.core.hub.flow.Limits;

/** The writer loop's limits for appending, and the reader loop's word that publishers are waiting on them. Thread-safe. */
public final class AppendLimit {
    private volatile Limits limits;
    private volatile boolean waiting;
    private volatile long wanted;

    /** Makes one with the limits of a hub's start. */
    public AppendLimit(Limits limits) {
        this.limits = limits;
    }

    /** The present limits. */
    public Limits limits() {
        return limits;
    }

    /** Replaces the limits. */
    public void set(Limits newLimits) {
        limits = newLimits;
    }

    /** Whether some publisher is waiting. */
    public boolean isWaiting() {
        return waiting;
    }

    /** Records whether some publisher is waiting. */
    public void setWaiting(boolean now) {
        waiting = now;
    }

    /** The position up to which a waiting event needs the log to have room, or zero. */
    public long wanted() {
        return wanted;
    }

    /** Records how far the log needs room. */
    public void setWanted(long position) {
        wanted = position;
    }
}
