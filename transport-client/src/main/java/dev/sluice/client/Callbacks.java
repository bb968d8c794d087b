package dev.sluice.client;

import dev.sluice.SluiceException;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.NonBlocking;
import dev.sluice.runtime.Threads;
import dev.sluice.runtime.Workers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Completes users' futures off the transport's threads. One thread does so for as long as it keeps moving. When a
 * continuation blocks, another takes over the rest, so that no future waits for another's continuation. Thread-safe.
 */
final class Callbacks {
    private static final int MAX_THREADS = 256;
    private static final int MAX_WAITING = 65_536;

    private final AtomicInteger waitingReceipts = new AtomicInteger();
    private final Executor pool;

    Callbacks(Workers workers) {
        this.pool = workers.newPool(1, MAX_THREADS);
    }

    void complete(CompletableFuture<Void> receipt, @Nullable SluiceException failure) {
        waitingReceipts.incrementAndGet();
        pool.execute(() -> {
            if (waitingReceipts.getAndDecrement() == MAX_WAITING) {
                onRoom();
            }
            if (failure == null) {
                receipt.complete(null);
            } else {
                receipt.completeExceptionally(failure);
            }
        });
    }

    /** Completes a future whose continuations get this context class loader. */
    <T> void complete(
            CompletableFuture<T> future,
            @Nullable T result,
            @Nullable Throwable failure,
            @Nullable ClassLoader context) {
        pool.execute(() -> {
            ClassLoader outer = Threads.swapContext(context);
            if (failure == null) {
                future.complete(result);
            } else {
                future.completeExceptionally(failure);
            }
            Threads.swapContext(outer);
        });
    }

    /** Whether so many receipts wait for their continuations that a publisher must slow down to their pace. */
    boolean isFull() {
        return waitingReceipts.get() >= MAX_WAITING;
    }

    /** Waits while it is full, and returns what is left of the timeout. */
    synchronized Duration awaitRoom(Duration timeout) {
        NonBlocking.refuseWait("earlier receipts");
        Deadline deadline = Deadline.after(timeout);
        try {
            while (isFull()) {
                if (deadline.leftNanos() == 0) {
                    throw new SluiceException(
                            SluiceException.Reason.QUEUE_FULL,
                            MAX_WAITING + " receipts waited for their continuations for " + Deadline.spell(timeout)
                                    + " (publishTimeout), so the event was not published; make the continuations quicker");
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline.leftNanos());
            }
        } catch (InterruptedException e) {
            throw Deadline.interrupted("earlier receipts");
        }
        return Duration.ofNanos(deadline.leftNanos());
    }

    private synchronized void onRoom() {
        notifyAll();
    }
}
