package dev.sluice.client;

import dev.sluice.consumer.Pressure;

/**
 * Keeps a hub that pauses its publishers for slow subscriptions from deadlocking. A transport that never pauses them does
 * not need it.
 *
 * <p>A <i>consumer</i> is a thread that is handling an event of any bus in this process. While it waits for its own
 * events to be accepted, its subscription stands still. So each session reports the <i>pressure</i> on its own bus, and
 * lets its queue pass a pause while a consumer under pressure has a {@link Claim} on it.
 *
 * <p>Any thread may call, and no method blocks.
 */
public final class FlowControl {
    private final Outbox outbox;
    private final Pressure pressure;
    private final long window;

    FlowControl(Outbox outbox, Pressure pressure, long window) {
        this.outbox = outbox;
        this.pressure = pressure;
        this.window = window;
    }

    /** Fits the publish queue and the {@link #window} to a hub's log, so that what may pass a pause is small beside it. */
    public void setLogSize(long bytes) {
        pressure.setWindow(Math.max(1, Math.min(window, bytes / 16)));
        outbox.adjust(limits -> limits.setLogSize(bytes));
    }

    /** The most bytes to keep in one subscription's queue: the setting, or a sixteenth of the log if that is less. */
    public long window() {
        return pressure.window();
    }

    /**
     * Says how far this bus's slowest subscription lags, in eighths of the log. Anything over 5 counts as 5, at which its
     * consumers may queue more. One thread at a time may call.
     */
    public void setPressure(int eighths) {
        pressure.setLevel(Math.max(0, Math.min(eighths, Pressure.MAX)));
    }

    /**
     * Holds threads that are no consumers to a sixteenth of what consumers publish, or releases them. The queue keeps its
     * order, so whatever they have queued passes a pause together with a consumer's events.
     */
    public void throttle(boolean on) {
        outbox.adjust(limits -> limits.throttle(on));
    }

    /** The claim of the consumer under the highest pressure, among those that are waiting on the publish queue. */
    public Claim claim() {
        return outbox.claim();
    }

    /**
     * A waiting consumer's need.
     *
     * @param pressure that of the consumer's own bus; zero if no consumer under pressure is waiting
     * @param bytes the window of that bus
     */
    public record Claim(int pressure, long bytes) {
        static final Claim NONE = new Claim(0, 0);
    }
}
