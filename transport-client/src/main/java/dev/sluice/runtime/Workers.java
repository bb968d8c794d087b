package dev.sluice.runtime;

import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The threads of one bus or hub for whatever may block: handlers, listeners, futures, logging and name look-ups. No task
 * waits for another, and idle threads end by themselves. Thread-safe.
 */
public final class Workers implements Executor {
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final long IDLE_SECONDS = 10;

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final Queue<Runnable> stranded = new ConcurrentLinkedQueue<>();
    private final Consumer<NoThread> onNoThread;
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            this::newThread,
            (task, closedPool) -> newThread(task).start());

    /**
     * Makes a pool with no thread yet.
     *
     * @param onNoThread is told when a task gets no thread, under whatever locks that task's sender holds
     */
    public Workers(Consumer<NoThread> onNoThread) {
        this.onNoThread = onNoThread;
    }

    /**
     * Runs the task. One for which no thread can be started waits for {@link #retire}. After that, each task gets a thread
     * that ends with it.
     */
    @Override
    public void execute(Runnable task) {
        try {
            pool.execute(task);
        } catch (OutOfMemoryError e) {
            stranded.add(task);
            onNoThread.accept(new NoThread(e));
        }
    }

    /** Runs the task if a thread can be had now, and says whether it could. */
    boolean tryExecute(Runnable task) {
        try {
            pool.execute(task);
            return true;
        } catch (OutOfMemoryError noThread) {
            return false;
        }
    }

    /** Whether the caller is one of these threads. */
    public boolean isCurrent() {
        return threads.contains(Thread.currentThread());
    }

    /**
     * Lets each thread end when its task does, without waiting. A task that still gets no thread runs on the caller's, so
     * that no future stays open for ever.
     */
    public void retire() {
        pool.shutdown();
        for (Runnable task = stranded.poll(); task != null; task = stranded.poll()) {
            if (!tryExecute(task)) {
                runHere(task);
            }
        }
    }

    /** Lets running tasks end until the deadline, then interrupts them. The caller's own thread is spared. */
    public void close(Deadline deadline) {
        retire();
        others().forEach(deadline::join);
        others().forEach(Thread::interrupt);
    }

    /** The caller counts as a worker meanwhile, so that a close from the task does not wait for itself. */
    private void runHere(Runnable task) {
        boolean guest = threads.add(Thread.currentThread());
        try {
            task.run();
        } finally {
            if (guest) {
                threads.remove(Thread.currentThread());
            }
        }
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

    /** The system would not start a thread. */
    public static final class NoThread extends Exception {
        private static final long serialVersionUID = 1;

        private NoThread(OutOfMemoryError cause) {
            super(cause);
        }
    }
}
