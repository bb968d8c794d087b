package dev.sluice.runtime;

import dev.sluice.SluiceException.Reason;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;

/** The pauses between attempts that keep failing. Each is up to twice as long as the last. Not thread-safe. */
public final class Backoff {
    private static final long FIRST_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long MAX_DENIED_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long MAX_BUSY_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final LongUnaryOperator jitter;
    private long nanos = FIRST_NANOS;

    /** Makes one with a function that gives a random number below its argument. */
    public Backoff(LongUnaryOperator jitter) {
        this.jitter = jitter;
    }

    /** Starts again from the shortest pause. */
    public void reset() {
        nanos = FIRST_NANOS;
    }

    /**
     * The pause after an attempt that took this long to fail. Each attempt adds to the work of a hub that is busy, so its
     * clients spread out over the whole pause, which is at least as long as the attempt was.
     */
    public long nextNanos(Reason reason, long attemptNanos) {
        boolean busy = reason == Reason.TIMEOUT || reason == Reason.LIMIT;
        long most = busy ? MAX_BUSY_NANOS : reason == Reason.DENIED ? MAX_DENIED_NANOS : MAX_NANOS;
        long pause = Math.min(most, busy ? Math.max(nanos, attemptNanos) : nanos);
        nanos = 2 * pause;
        return busy ? jitter.applyAsLong(pause) : pause / 2 + jitter.applyAsLong(pause / 2);
    }
}
