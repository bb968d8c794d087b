package dev.sluice.core.hub;

import java.time.Duration;

/** One subscription's claim on the publishers' patience. It belongs to the writer loop. */
final class Hold {
    private static final int HOLDS_BEFORE_RETURN = 5;

    final Duration length;

    /** Whether its consumer publishes, and so may need the hub to read on before it can advance. */
    boolean republishes;

    /** Whether the log has said that it fell behind, and it has not caught up since. */
    boolean behind;

    private final long lengthNanos;
    private boolean loose;
    private long cutNanos;
    private long goal;
    private long waitedNanos;
    private boolean running;

    Hold(Duration length) {
        this.length = length;
        this.lengthNanos = length.toNanos();
    }

    boolean isLoose(long nowNanos) {
        if (loose && !behind && nowNanos - cutNanos >= HOLDS_BEFORE_RETURN * lengthNanos) {
            loose = false;
        }
        return loose;
    }

    boolean counts(long nowNanos) {
        return lengthNanos > 0 && !isLoose(nowNanos);
    }

    void reset() {
        goal = 0;
        running = false;
    }

    /**
     * Charges time for which publishers waited, unless the floor has reached its goal, which earns a new hold.
     *
     * @return the time left
     */
    long charge(long pausedNanos, long floor, long nextGoal) {
        if (floor >= goal) {
            goal = nextGoal;
            waitedNanos = 0;
        } else if (running) {
            waitedNanos += pausedNanos;
        }
        return lengthNanos - waitedNanos;
    }

    long waitedNanos() {
        return waitedNanos;
    }

    /** Says whether time paused from now on is charged to it. */
    void run(boolean lagging) {
        running = lagging;
    }

    void cut(long nowNanos) {
        loose = true;
        behind = true;
        cutNanos = nowNanos;
        reset();
    }
}
