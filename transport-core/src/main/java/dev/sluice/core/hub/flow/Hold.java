package dev.sluice.core.hub.flow;

import java.time.Duration;

/** How long publishers wait for one subscription, and how much of that time it has used. */
public final class Hold {
    private final Duration asked;
    private Duration length;
    private long lengthNanos;

    /** The lag with which it began a replay, or zero once it has caught up. */
    long initialLag;

    /** Whether its consumer publishes, and so may be stopped by the very pause that waits for it. */
    boolean republishes;

    int pressure;

    /** Whether the log has said that it fell behind, and it has not caught up since. */
    private boolean behind;

    private boolean forGroup;
    private boolean expired;
    private long expiredNanos;
    private long goal;
    private long waitedNanos;
    private boolean running;

    /** Makes the hold of a subscription that starts this far behind the head. */
    public Hold(Duration length, long initialLag) {
        this.asked = length;
        this.length = length;
        this.lengthNanos = length.toNanos();
        this.initialLag = initialLag;
    }

    /** Makes the hold of a group, which keeps what is not acknowledged yet however short it is. */
    public static Hold ofGroup(Duration length) {
        var hold = new Hold(length, 0);
        hold.forGroup = true;
        return hold;
    }

    /** The time for which publishers wait. */
    public Duration length() {
        return length;
    }

    /** The length that it would have under a cap. */
    public Duration lengthUnder(Duration cap) {
        return asked.compareTo(cap) <= 0 ? asked : cap;
    }

    /** Puts it under a cap, in place of any earlier one. The time that it has used still counts. */
    public void setCap(Duration cap) {
        length = lengthUnder(cap);
        lengthNanos = length.toNanos();
    }

    /** Zero, or how urgent its consumer's output is, as of the last update. */
    public int pressure() {
        return pressure;
    }

    /** Whether its consumer publishes. */
    public boolean republishes() {
        return republishes;
    }

    /** Records whether its consumer publishes. */
    public void setRepublishes(boolean republishes) {
        this.republishes = republishes;
    }

    /** Records whether it is behind, and says whether that is news. */
    public boolean setBehind(boolean now) {
        boolean changed = behind != now;
        behind = now;
        return changed;
    }

    /** Whether it has used up its time, so that publishers do not wait for it. */
    public boolean isExpired(long nowNanos) {
        if (expired && !behind && nowNanos - expiredNanos >= Thresholds.HOLDS_BEFORE_RETURN * lengthNanos) {
            expired = false;
        }
        return expired;
    }

    /** Is told that the subscription needs nothing of the log, which earns it a new hold. */
    public void onCaughtUp() {
        initialLag = 0;
        restart();
    }

    boolean counts(long nowNanos) {
        return lengthNanos > 0 && !isExpired(nowNanos);
    }

    boolean isDurable() {
        return forGroup || length.compareTo(Thresholds.DURABLE_HOLD) >= 0;
    }

    /** Charges time for which publishers waited. If the position has reached its goal, the hold starts anew instead. */
    void charge(long pausedNanos, long position, long nextGoal) {
        if (position >= goal) {
            goal = nextGoal;
            waitedNanos = 0;
        } else if (running) {
            waitedNanos += pausedNanos;
        }
    }

    long leftNanos() {
        return lengthNanos - waitedNanos;
    }

    /** The time until its wait is worth reporting. */
    long nanosUntilLongWait() {
        return behind ? Long.MAX_VALUE : Thresholds.LONG_WAIT.toNanos() - waitedNanos;
    }

    /** Says whether the time paused from now on is charged to it. */
    void setRunning(boolean running) {
        this.running = running;
    }

    void expire(long nowNanos) {
        expired = true;
        behind = true;
        expiredNanos = nowNanos;
        restart();
    }

    private void restart() {
        goal = 0;
        pressure = 0;
        running = false;
    }
}
