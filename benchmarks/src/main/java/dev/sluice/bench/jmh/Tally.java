package dev.sluice.bench.jmh;

import dev.sluice.Payload;
import dev.sluice.bench.contender.Contender;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Checks and counts one subscriber's events, and wakes the one thread that waits for a count. */
public final class Tally implements Contender.Receiver {
    private static final Duration STALL = Duration.ofSeconds(20);

    private volatile BiConsumer<String, Payload> check;
    private volatile long count;
    private volatile long wakeAt = -1;
    private volatile @Nullable Thread waiter;
    private volatile @Nullable String failure;

    /** The check sees each event before it is counted, and throws if it is wrong. */
    public Tally(BiConsumer<String, Payload> check) {
        this.check = check;
    }

    void checkWith(BiConsumer<String, Payload> check) {
        this.check = check;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // A subscriber delivers one event at a time.
    public void onEvent(String tag, Payload payload) {
        try {
            check.accept(tag, payload);
        } catch (RuntimeException e) {
            onFailure("event " + count + " is wrong: " + e.getMessage());
        }
        if (++count == wakeAt) {
            LockSupport.unpark(waiter);
        }
    }

    @Override
    public void onFailure(String cause) {
        if (failure == null) {
            failure = cause;
        }
        LockSupport.unpark(waiter);
    }

    /**
     * How many have arrived.
     *
     * @throws IllegalStateException if the subscriber has failed
     */
    public long count() {
        long arrived = count;
        if (failure != null) {
            throw new IllegalStateException("a subscriber failed: " + failure);
        }
        return arrived;
    }

    /** Waits until exactly this many have arrived, and throws if there are more or they stop coming. */
    public void awaitAll(long sent) {
        await(sent);
        if (count() != sent) {
            throw new IllegalStateException(count + " events arrived, but only " + sent + " were sent");
        }
    }

    void await(long target) {
        waiter = Thread.currentThread();
        wakeAt = target;
        long seen = -1;
        long deadline = 0;
        for (long arrived = count(); arrived < target; arrived = count()) {
            long now = System.nanoTime();
            if (arrived > seen) {
                seen = arrived;
                deadline = now + STALL.toNanos();
            } else if (now - deadline >= 0 || Thread.currentThread().isInterrupted()) {
                throw new IllegalStateException(
                        "events were lost or are stuck: " + arrived + " arrived of at least " + target);
            }
            LockSupport.parkNanos(deadline - now);
        }
    }
}
