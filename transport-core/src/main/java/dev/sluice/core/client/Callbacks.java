package dev.sluice.core.client;

import dev.sluice.SluiceException;
import dev.sluice.runtime.Deadline;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Completes users' futures off the loops. One thread does as long as it keeps moving; when a continuation blocks, a
 * stand-by takes over the rest, so that no future waits for another's continuation. Thread-safe.
 */
final class Callbacks implements Executor {
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int MAX_RUNNERS = 256;
    private static final int MAX_WAITING = 65_536;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition emptied = lock.newCondition();
    private final Condition room = lock.newCondition();
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Executor threads;
    private int runners;
    private boolean standingBy;
    private long started;

    Callbacks(Executor threads) {
        this.threads = threads;
    }

    @Override
    public void execute(Runnable task) {
        lock.lock();
        try {
            tasks.add(task);
            if (runners == 0) {
                runners++;
                threads.execute(this::run);
            } else {
                ensureStandBy();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Slows a publisher down to the pace of its receipts' continuations, which would otherwise pile up without end. */
    void awaitRoom(Deadline deadline) {
        lock.lock();
        try {
            for (long left = deadline.leftNanos(); tasks.size() >= MAX_WAITING; left = room.awaitNanos(left)) {
                if (left <= 0) {
                    throw new SluiceException(
                            SluiceException.Reason.QUEUE_FULL,
                            MAX_WAITING + " receipts waited for their continuations for "
                                    + Deadline.spell(deadline.timeout())
                                    + " (publishTimeout), so the event was not published; make the continuations quicker");
                }
            }
        } catch (InterruptedException e) {
            throw Deadline.interrupted("earlier receipts");
        } finally {
            lock.unlock();
        }
    }

    private void ensureStandBy() {
        if (!standingBy && !tasks.isEmpty() && runners < MAX_RUNNERS) {
            standingBy = true;
            threads.execute(this::standBy);
        }
    }

    private void run() {
        for (Runnable task = next(); task != null; task = next()) {
            task.run();
        }
    }

    private @Nullable Runnable next() {
        lock.lock();
        try {
            Runnable task = tasks.poll();
            started++;
            if (tasks.size() == MAX_WAITING - 1) {
                room.signalAll();
            }
            if (task == null) {
                runners--;
                emptied.signal();
            }
            ensureStandBy();
            return task;
        } finally {
            lock.unlock();
        }
    }

    private void standBy() {
        lock.lock();
        try {
            for (long seen = -1; !tasks.isEmpty() && seen != started; ) {
                seen = started;
                emptied.awaitNanos(PATIENCE_NANOS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            standingBy = false;
            runners++;
            lock.unlock();
        }
        run();
    }
}
