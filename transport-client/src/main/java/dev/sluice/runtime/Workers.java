package dev.sluice.runtime;

import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one bus or hub for whatever may block. Its own tasks, such as logging and name look-ups, share one
 * bounded pool. Users' code gets {@linkplain #newPool pools of its own}, so it cannot starve them. Threads have the context
 * class loader of the code that made the bus or hub, and end by themselves when idle. Thread-safe.
 */
public final class Workers implements Executor {
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final long IDLE_SECONDS = 10;
    private static final int EAGER_THREADS = 4;
    private static final int MAX_THREADS = 64;

    private final @Nullable ClassLoader context = Thread.currentThread().getContextClassLoader();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final Queue<Runnable> stranded = new ConcurrentLinkedQueue<>();
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, this::newThread, new ThreadPoolExecutor.DiscardPolicy());
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            this::newThread,
            (task, closedPool) -> newThread(task).start());
    private final Consumer<NoThread> onNoThread;
    private final @Nullable Platform platform;
    private final Executor ownTasks;

    /**
     * Makes workers with no thread yet.
     *
     * @param onNoThread is told when a task gets no thread, under whatever locks that task's sender holds
     */
    public Workers(Consumer<NoThread> onNoThread) {
        this(onNoThread, null);
    }

    /** Makes workers that leave every task to the platform, if there is one. */
    public Workers(Consumer<NoThread> onNoThread, @Nullable Platform platform) {
        this.onNoThread = onNoThread;
        this.platform = platform;
        this.ownTasks = newPool(EAGER_THREADS, MAX_THREADS);
        timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Makes a pool that takes {@code eager} threads at once, and up to {@code most} while its tasks stall. */
    public WorkerPool newPool(int eager, int most) {
        return platform == null
                ? new WorkerPool(this::start, eager, most)
                : new WorkerPool(platform.workers(), eager, eager);
    }

    @Override
    public void execute(Runnable task) {
        ownTasks.execute(task);
    }

    /** Runs a task that does not block after a delay, unless the workers have retired by then. */
    public void schedule(long delayNanos, Runnable task) {
        scheduleCancellable(delayNanos, task);
    }

    /** Schedules a task, and returns what lets go of it early. The task must do no harm if it runs all the same. */
    public Runnable scheduleCancellable(long delayNanos, Runnable task) {
        if (platform != null) {
            platform.timer().schedule(delayNanos, task);
            return () -> {};
        }
        try {
            Future<?> scheduled = timer.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
            return () -> scheduled.cancel(false);
        } catch (OutOfMemoryError e) {
            onNoThread.accept(new NoThread(e));
            return () -> {};
        }
    }

    /** A task for which no thread can be started waits for {@link #retire}. After that, a thread ends with its task. */
    private void start(Runnable task) {
        try {
            pool.execute(task);
        } catch (OutOfMemoryError e) {
            stranded.add(task);
            onNoThread.accept(new NoThread(e));
        }
    }

    /** Runs the task outside every pool if a thread can be had now, and says whether it could. */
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
        timer.shutdownNow();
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
        Thread thread = Threads.daemon(task, "sluice-worker-" + NUMBERS.incrementAndGet(), context);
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
