package dev.sluice.runtime;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Starts tasks in order, on a bounded number of borrowed threads. The first few threads come as soon as there is a task
 * for them. Beyond those, a stand-by thread watches the waiting tasks, and joins in only if they stall. Thread-safe.
 */
public final class WorkerPool implements Executor {
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition emptied = lock.newCondition();
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Runnable runner = this::run;
    private final Executor threads;
    private final int eager;
    private final int most;

    private int runners;

    /** The runners that have not taken their first task yet. */
    private int starting;

    private boolean standingBy;
    private long started;
    private volatile boolean crowded;

    WorkerPool(Executor threads, int eager, int most) {
        this.threads = threads;
        this.eager = eager;
        this.most = most;
    }

    @Override
    public void execute(Runnable task) {
        Runnable helper;
        lock.lock();
        try {
            tasks.add(task);
            helper = helper();
        } finally {
            lock.unlock();
        }
        if (helper != null) {
            threads.execute(helper);
        }
    }

    /** Whether tasks are waiting and no more threads may come, so that a long task should give way. */
    public boolean isCrowded() {
        return crowded;
    }

    /** What one more thread should do, if one is needed. */
    private @Nullable Runnable helper() {
        boolean waiting = tasks.size() > starting;
        if (crowded != (waiting && runners >= most)) {
            crowded = !crowded;
        }
        if (!waiting || standingBy || runners >= most) {
            return null;
        }
        if (runners < eager) {
            runners++;
            starting++;
            return runner;
        }
        standingBy = true;
        return this::standBy;
    }

    private void run() {
        for (Runnable task = next(true); task != null; task = next(false)) {
            try {
                task.run();
            } catch (RuntimeException | Error thrown) {
                Thread thread = Thread.currentThread();
                thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
            }
            // An interrupt was meant for that task, and must not fail the next.
            Thread.interrupted();
        }
    }

    private @Nullable Runnable next(boolean first) {
        Runnable task;
        Runnable helper;
        lock.lock();
        try {
            starting -= first ? 1 : 0;
            task = tasks.poll();
            started++;
            if (task == null) {
                runners--;
                emptied.signal();
            }
            helper = helper();
        } finally {
            lock.unlock();
        }
        if (helper != null) {
            threads.execute(helper);
        }
        return task;
    }

    /** The tasks have stalled if the runners start fewer than one each while the stand-by waits. */
    private void standBy() {
        lock.lock();
        try {
            for (long seen = started - runners; !tasks.isEmpty() && runners > 0 && started - seen >= runners; ) {
                seen = started;
                emptied.awaitNanos(PATIENCE_NANOS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            standingBy = false;
            runners++;
            starting++;
            lock.unlock();
        }
        run();
    }
}
