package dev.sluice.bench.jmh;

import java.util.concurrent.locks.LockSupport;

/**
 * When evenly spaced events are due, by {@link System#nanoTime}.
 *
 * @param startNanos when the first is due
 * @param endNanos the last is the first that is not due before this
 * @param eventsPerSecond their rate
 */
public record Timetable(long startNanos, long endNanos, int eventsPerSecond) {
    private static final long SECOND = 1_000_000_000L;

    /** The number of events. */
    public int events() {
        return (int) ((endNanos - startNanos) * eventsPerSecond / SECOND) + 2;
    }

    /** When the event with this number is due. */
    public long dueNanos(int event) {
        return startNanos + event * SECOND / eventsPerSecond;
    }

    /** Sleeps until an event is due, and returns the time. */
    public long await(int event) {
        long due = dueNanos(event);
        long now;
        while ((now = System.nanoTime()) - due < 0) {
            LockSupport.parkNanos(due - now);
        }
        return now;
    }
}
