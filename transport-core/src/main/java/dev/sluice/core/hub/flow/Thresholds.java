package dev.sluice.core.hub.flow;

import java.time.Duration;

/** Every threshold of flow control, for a log of one size. Sizes are in bytes of the log. */
public record Thresholds(long logSize) {
    /** The highest pressure. Floods have pressure zero. */
    public static final int MAX_PRESSURE = 5;

    /** A hold of this length is meant to outlast a consumer's restart, so it also keeps what is not handled yet. */
    public static final Duration DURABLE_HOLD = Duration.ofMinutes(1);

    /** A hold that has expired counts again after this many times its length. */
    static final int HOLDS_BEFORE_RETURN = 5;

    /** A long hold must not stop a bus in silence, so this much of it is reported. */
    public static final Duration LONG_WAIT = Duration.ofSeconds(5);

    /** A timer this late means that the hub itself stood still, which is no subscription's fault. */
    static final Duration SUSPENSION = Duration.ofMillis(500);

    /** While transit keeps a pause going, floods get one byte for this many by which the slowest subscription advances. */
    static final int TRICKLE_RATIO = 8;

    /** One light client may use one part in this many of the reserve that is left. */
    static final int LIGHT_SHARES = 32;

    /** The lag at which a live subscription holds floods back. Each step of pressure allows as much again. */
    long liveLag() {
        return logSize / 8;
    }

    /** The lag at which a replay that began with this lag holds floods back: the log is about to overrun it. */
    long replayLag(long initialLag) {
        return Math.min(Math.max(logSize - logSize / 8, initialLag), usable() - largeEvent());
    }

    /** The further lag that each step of pressure allows beyond a replay's. Half of the room stays for light clients. */
    long replayStep(long replayLag) {
        return (usable() - replayLag) / (2 * MAX_PRESSURE);
    }

    /** The lag that the log can always hold, given that it drops its events in blocks. */
    long usable() {
        return logSize - logSize / 64;
    }

    /** Only an event over this size can lack room in a log that holds no flood back. */
    long largeEvent() {
        return logSize / 32;
    }

    /** The room that the log keeps free where no hold prevents it. */
    public long headroom() {
        return logSize / 16;
    }

    /** The advance that earns a subscription a new hold. With less lag than this, it has caught up. */
    public long stride() {
        return logSize / 16;
    }

    /** With this much unconfirmed, a subscription is asked for a report, and its hold runs during a pause. */
    public long reportLag() {
        return logSize / 64;
    }

    /** The growth of the log after which the limits are set anew, even though nobody waits. */
    public long updateInterval() {
        return logSize / 128;
    }

    /** The growth after which the limits are set anew even during a rest, so that the headroom does not run out. */
    public long longestUpdateInterval() {
        return headroom() / 2;
    }

    /**
     * The time that the writer loop leaves between two updates, each of which looks at this many subscriptions. It is about
     * ten times what an update takes, and too short to pass for a {@link #SUSPENSION}.
     */
    public static long restNanos(int subscriptions) {
        return Math.min(subscriptions * 1_000L, SUSPENSION.toNanos() / 5);
    }

    /** The most trickle that floods can save up. */
    long maxTrickle() {
        return logSize / 64;
    }

    /** What all light clients together may have in the log that was appended past the floods' limit and is still held. */
    long lightReserve() {
        return logSize / 8;
    }
}
