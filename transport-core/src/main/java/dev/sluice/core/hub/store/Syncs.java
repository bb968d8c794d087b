package dev.sluice.core.hub.store;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.LongSupplier;

/** Makes a store's syncs, and keeps how long the latest took. Any thread may read the figures. */
final class Syncs {
    private static final int KEPT = 256;

    private final LongSupplier nanoTime;
    private final long[] nanos = new long[KEPT];
    private long count;

    Syncs(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** Runs a sync, or throws a {@link SyncFailure}. */
    void run(Call sync) {
        long start = nanoTime.getAsLong();
        try {
            sync.run();
        } catch (IOException e) {
            throw new SyncFailure(e);
        }
        long took = nanoTime.getAsLong() - start;
        synchronized (this) {
            nanos[(int) (count++ % KEPT)] = took;
        }
    }

    synchronized long count() {
        return count;
    }

    synchronized Duration mean() {
        return Duration.ofNanos(Arrays.stream(nanos).sum() / Math.max(1, Math.min(count, KEPT)));
    }

    synchronized Duration longest() {
        return Duration.ofNanos(Arrays.stream(nanos).max().orElse(0));
    }

    @FunctionalInterface
    interface Call {
        void run() throws IOException;
    }
}
