package dev.sluice.core.net;

import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Memory;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.Threads;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.util.concurrent.FastThreadLocal;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One daemon thread with its selector and scratch buffer. Several buses may share it. */
final class LoopThread extends SingleThreadIoEventLoop {
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final int SCRATCH_SLACK = 4096;

    private static final FastThreadLocal<Memory.Block> SCRATCH = new FastThreadLocal<>() {
        @Override
        protected Memory.Block initialValue() {
            return NettyMemory.own(Loop.BATCH_BYTES + SCRATCH_SLACK);
        }

        @Override
        protected void onRemoval(Memory.Block block) {
            block.release().run();
        }
    };

    /** Those to tell if the loop itself fails. */
    final Set<Consumer<Throwable>> owners = ConcurrentHashMap.newKeySet();

    private final AtomicReference<@Nullable Thread> thread;

    LoopThread(Io io, String name) {
        this(io, "sluice-" + name + "-" + NUMBERS.incrementAndGet(), new AtomicReference<>());
    }

    private LoopThread(Io io, String name, AtomicReference<@Nullable Thread> thread) {
        // No group: its termination future would start Netty's global thread, which is no daemon and lingers.
        super(null, (ThreadFactory) task -> newThread(task, name, thread), io.handlers());

        this.thread = thread;
    }

    private static Thread newThread(Runnable task, String name, AtomicReference<@Nullable Thread> holder) {
        Thread made = Threads.detached(() -> new FastThreadLocalThread(task, name), LoopThread.class.getClassLoader());
        holder.set(made);
        return made;
    }

    ByteBuffer scratch() {
        return SCRATCH.get().bytes().clear();
    }

    /** Queues a task, and says whether it will run. It will not once the loop has ended. */
    boolean tryExecute(Runnable task) {
        try {
            super.execute(task);
            return true;
        } catch (RejectedExecutionException ended) {
            return false;
        }
    }

    /**
     * Drops a task that comes after the loop's end, when its channels are closed and nothing is left to do. Netty sends
     * such tasks by itself, as when a TLS handshake outlives its hub, and would log each refusal with a stack trace.
     */
    @Override
    public void execute(Runnable task) {
        tryExecute(task);
    }

    @Override
    public void lazyExecute(Runnable task) {
        tryExecute(task);
    }

    /** Asks it to close its channels and end. */
    @SuppressWarnings("FutureReturnValueIgnored") // Joining the thread says more.
    void stop() {
        shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }

    /** Waits for the thread, and says whether it has ended. */
    boolean join(Deadline deadline) {
        Thread running = thread.get();
        if (running != null) {
            deadline.join(running);
        }
        return running == null || !running.isAlive();
    }

    @Override
    protected void run() {
        while (true) {
            try {
                super.run();
                // Netty leaves the channels open if it is asked to stop while it runs tasks.
                ioHandler().prepareToDestroy();
                return;
            } catch (Throwable failure) {
                // The owners close themselves, and for that they need the loop a little longer.
                owners.forEach(owner -> owner.accept(failure));
                if (isShuttingDown()) {
                    return;
                }
            }
        }
    }

    /** Runs only the tasks that are there now, so that one which asks for itself again cannot keep the sockets waiting. */
    @Override
    protected boolean runAllTasks(long timeoutNanos) {
        if (nextScheduledTaskDeadlineNanos() != -1) {
            long now = ticker().nanoTime();
            for (Runnable due = pollScheduledTask(now); due != null; due = pollScheduledTask(now)) {
                safeExecute(due);
            }
        }
        for (int left = pendingTasks(); left > 0; left--) {
            Runnable task = pollTask();
            if (task == null) {
                break;
            }
            safeExecute(task);
        }
        return true;
    }
}
