package dev.sluice.nats;

import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.Threads;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * One bus's threads: the loop, and those that jnats blocks on. The session's state belongs to the loop's tasks, which run one
 * at a time and never block. Thread-safe.
 */
final class Loop {
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    final ScheduledThreadPoolExecutor tasks;
    final ExecutorService blocking;

    private final Consumer<Throwable> onFatal;
    private final ReentrantLock turn = new ReentrantLock();

    Loop(Consumer<Throwable> onFatal) {
        this.onFatal = onFatal;
        this.tasks = new ScheduledThreadPoolExecutor(1, daemons("loop"), new ThreadPoolExecutor.DiscardPolicy());
        this.blocking = Executors.newCachedThreadPool(daemons("io"));
        tasks.setRemoveOnCancelPolicy(true);
    }

    void execute(Runnable task) {
        tasks.execute(() -> runHere(task));
    }

    /** Runs a task on the loop after a delay, and returns what cancels it. */
    Runnable after(Duration delay, Runnable task) {
        Future<?> timer = tasks.schedule(() -> runHere(task), delay.toNanos(), TimeUnit.NANOSECONDS);
        return () -> timer.cancel(false);
    }

    /** Ends all threads, waiting for them until the timeout. An interrupt ends the wait and stays set. */
    void close(Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        tasks.shutdownNow();
        blocking.shutdown();
        try {
            if (blocking.awaitTermination(deadline.leftNanos(), TimeUnit.NANOSECONDS)) {
                tasks.awaitTermination(deadline.leftNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        blocking.shutdownNow();
    }

    /** Runs a task of the loop on this thread, which saves each message a change of threads. If it throws, the bus closes. */
    void runHere(Runnable task) {
        turn.lock();
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            onFatal.accept(e);
        } finally {
            turn.unlock();
        }
    }

    private static ThreadFactory daemons(String role) {
        return task -> Threads.daemon(
                task, "sluice-nats-" + role + "-" + NUMBERS.incrementAndGet(), Loop.class.getClassLoader());
    }
}
