package dev.sluice.tcp;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Has a client look at its files while a connection is open, in case they revoke the hub's certificate. Owned by its
 * connection's loop.
 */
final class RevocationWatch extends ChannelInboundHandlerAdapter {
    /** Longer than a hub's, since one process may have many clients. */
    private static final long PAUSE_SECONDS = 5;

    private final Tls tls;
    private final Executor workers;
    private final AtomicBoolean looking = new AtomicBoolean();
    private @Nullable Future<?> timer;

    RevocationWatch(Tls tls, Executor workers) {
        this.tls = tls;
        this.workers = workers;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        timer = context.executor().scheduleWithFixedDelay(this::look, PAUSE_SECONDS, PAUSE_SECONDS, TimeUnit.SECONDS);
        context.fireChannelActive();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        if (timer != null) {
            timer.cancel(false);
        }
    }

    /** A file system that hangs costs one worker, and not another at each look. */
    private void look() {
        if (looking.compareAndSet(false, true)) {
            workers.execute(() -> {
                try {
                    tls.refresh();
                } finally {
                    looking.set(false);
                }
            });
        }
    }
}
