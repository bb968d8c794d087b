package dev.sluice.core.hub.deliver;

import dev.sluice.Status;
import java.time.Duration;

/** Totals, and rates over the last few seconds, with no timer. Not thread-safe. */
final class Meter {
    private static final int WINDOW_SECONDS = 5;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final long startNanos;
    private final long[] seconds = new long[WINDOW_SECONDS];
    private final long[] events = new long[WINDOW_SECONDS];
    private final long[] bytes = new long[WINDOW_SECONDS];
    private long totalEvents;
    private long totalBytes;

    Meter(long startNanos) {
        this.startNanos = startNanos;
    }

    void add(long nowNanos, long eventCount, long byteCount) {
        long second = (nowNanos - startNanos) / NANOS_PER_SECOND;
        int slot = (int) (second % WINDOW_SECONDS);
        if (seconds[slot] != second) {
            seconds[slot] = second;
            events[slot] = 0;
            bytes[slot] = 0;
        }
        events[slot] += eventCount;
        bytes[slot] += byteCount;
        totalEvents += eventCount;
        totalBytes += byteCount;
    }

    Duration uptime(long nowNanos) {
        return Duration.ofNanos(nowNanos - startNanos);
    }

    Status.Traffic traffic(long nowNanos, boolean paused, long expiredHolds) {
        return new Status.Traffic(
                totalEvents, totalBytes, rate(events, nowNanos), rate(bytes, nowNanos), paused, expiredHolds);
    }

    private double rate(long[] counts, long nowNanos) {
        long oldest = Math.max(0, (nowNanos - startNanos) / NANOS_PER_SECOND - WINDOW_SECONDS + 1);
        long sum = 0;
        for (int slot = 0; slot < WINDOW_SECONDS; slot++) {
            sum += seconds[slot] >= oldest ? counts[slot] : 0;
        }
        return sum / Math.max(1, (double) (nowNanos - startNanos) / NANOS_PER_SECOND - oldest);
    }
}
