package dev.sluice.bench.jmh;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.IterationParams;

/**
 * One call of a throughput benchmark: publish flat out for a whole iteration, then wait for the last event to arrive.
 * The clock thus covers all the work for all the events counted, however deep the queues. JMH's own score counts these
 * calls; the figure to read is {@code deliveries}.
 */
@State(Scope.Thread)
@AuxCounters
public class Flood {
    /** Enough for JMH to have ended the iteration, so that it makes no second call. */
    private static final long MARGIN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    public long deliveries;
    private long lengthNanos;

    @Setup(Level.Iteration)
    public void reset(IterationParams iteration) {
        deliveries = 0;
        lengthNanos = iteration.getTime().convertTo(TimeUnit.NANOSECONDS) + MARGIN_NANOS;
    }

    /** When to stop publishing, for a flood that starts now. */
    long endNanos() {
        return System.nanoTime() + lengthNanos;
    }
}
