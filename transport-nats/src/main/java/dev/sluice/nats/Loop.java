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
import java.util.function.Consumer;

/** One bus's threads: the loop, which owns its state and never blocks, and those that jnats blocks on. Thread-safe. */
final class Loop {
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    final ScheduledThreadPoolExecutor tasks;
    final ExecutorService blocking;

    private final Consumer<Throwable> onFatal;

    Loop(Consumer<Throwable> onFatal) {
        this.onFatal = onFatal;
        this.tasks = new ScheduledThreadPoolExecutor(1, daemons("loop"), new ThreadPoolExecutor.DiscardPolicy());
        this.blocking = Executors.newCachedThreadPool(daemons("io"));
        tasks.setRemoveOnCancelPolicy(true);
    }

    void execute(Runnable task) {
        tasks.execute(guarded(task));
    }

    /** Runs a task on the loop after a delay, and returns what cancels it. */
    Runnable after(Duration delay, Runnable task) {
        Future<?> timer = tasks.schedule(guarded(task), delay.toNanos(), TimeUnit.NANOSECONDS);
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

    /** Makes a task close the bus if it throws. */
    Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                onFatal.accept(e);
            }
        };
    }

    private static ThreadFactory daemons(String role) {
        return task -> Threads.daemon(
                task, "sluice-nats-" + role + "-" + NUMBERS.incrementAndGet(), Loop.class.getClassLoader());
    }
}
