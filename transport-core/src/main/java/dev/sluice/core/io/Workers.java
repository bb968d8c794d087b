package dev.sluice.core.io;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The threads of one bus or hub for whatever may block: handlers, listeners, futures, logging and name look-ups. No task
 * waits for another, and idle threads end by themselves.
 */
public final class Workers implements Executor {
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final long IDLE_SECONDS = 10;

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            this::newThread,
            (task, closedPool) -> newThread(task).start());

    /** Makes a pool with no thread yet. */
    public Workers() {}

    /** Runs the task. After the close, each task gets a thread that ends with it. */
    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /** Whether the caller is one of these threads. */
    public boolean isCurrent() {
        return threads.contains(Thread.currentThread());
    }

    /** Lets each thread end when its task does, without waiting. */
    public void retire() {
        pool.shutdown();
    }

    /** Lets running tasks end until the deadline, then interrupts them. The caller's own thread is spared. */
    public void close(Deadline deadline) {
        retire();
        others().forEach(deadline::join);
        others().forEach(Thread::interrupt);
    }

    private List<Thread> others() {
        return threads.stream()
                .filter(thread -> !thread.equals(Thread.currentThread()))
                .toList();
    }

    private Thread newThread(Runnable task) {
        threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
        Thread thread = new Thread(task, "sluice-worker-" + NUMBERS.incrementAndGet());
        thread.setDaemon(true);
        threads.add(thread);
        return thread;
    }
}
