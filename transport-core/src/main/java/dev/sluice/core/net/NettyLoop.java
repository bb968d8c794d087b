package dev.sluice.core.net;

import dev.sluice.core.io.Loop;
import dev.sluice.runtime.RateLimitedLog;
import io.netty.channel.Channel;
import io.netty.util.concurrent.ScheduledFuture;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One bus's or hub's use of a loop thread. Whatever its tasks throw ends that owner, and no other. */
final class NettyLoop implements Loop {
    final LoopThread thread;
    final Executor workers;
    final RateLimitedLog notices;

    /** The channels that are still connecting, and so have no link to close them. It belongs to the loop. */
    final Set<Channel> dialing = new HashSet<>();

    private final Consumer<Throwable> onFatal;
    private volatile boolean released;

    NettyLoop(LoopThread thread, Executor workers, RateLimitedLog notices, Consumer<Throwable> onFatal) {
        this.thread = thread;
        this.workers = workers;
        this.notices = notices;
        this.onFatal = onFatal;
        thread.owners.add(onFatal);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A close that fails leaves nothing to do.
    void release() {
        released = true;
        execute(() -> List.copyOf(dialing).forEach(Channel::close));
        thread.owners.remove(onFatal);
    }

    boolean isReleased() {
        return released;
    }

    void onFatal(Throwable cause) {
        onFatal.accept(cause);
    }

    /** Runs a task here and now. */
    void guard(Runnable task) {
        try {
            task.run();
        } catch (Throwable cause) {
            onFatal(cause);
        }
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(() -> guard(task));
    }

    @Override
    public Runnable schedule(long delayNanos, Runnable task) {
        if (thread.isShuttingDown()) {
            return () -> {};
        }
        ScheduledFuture<?> timer = thread.schedule(() -> guard(task), delayNanos, TimeUnit.NANOSECONDS);
        return () -> {
            try {
                timer.cancel(false);
            } catch (RejectedExecutionException ended) {
                // The loop has ended, and the timer with it.
            }
        };
    }

    @Override
    public boolean inLoop() {
        return thread.inEventLoop();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public long jitter(long bound) {
        return ThreadLocalRandom.current().nextLong(bound);
    }

    @Override
    public long epochMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public ByteBuffer scratch() {
        return thread.scratch();
    }
}
