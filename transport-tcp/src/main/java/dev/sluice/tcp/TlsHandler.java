package dev.sluice.tcp;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;

/**
 * Netty's TLS handler, with the handshake's work on workers. A handshake task holds the JDK engine's lock while a trust
 * manager runs, so the loop keeps away from the engine meanwhile, even to close it. Owned by its connection's loop.
 */
final class TlsHandler extends SslHandler {
    /** Far more than a handshake takes. A peer cannot pile up more behind a slow trust manager. */
    private static final int MAX_WAITING_BYTES = 256 << 10;

    private final AtomicInteger tasks;

    TlsHandler(Channel channel, SSLEngine engine, Executor workers) {
        this(channel, engine, workers, new AtomicInteger());
    }

    private TlsHandler(Channel channel, SSLEngine engine, Executor workers, AtomicInteger tasks) {
        super(engine, task -> {
            tasks.incrementAndGet();
            workers.execute(() -> {
                try {
                    // Work for a peer that has given up would only make the next one give up too.
                    if (channel.isOpen()) {
                        forbidResumption(engine);
                        task.run();
                    }
                } finally {
                    tasks.decrementAndGet();
                }
            });
        });
        this.tasks = tasks;
        setHandshakeTimeoutMillis(0); // connectTimeout covers it.
    }

    /** A resumed session would skip the trust manager, and so admit a certificate that has since been revoked. */
    private static void forbidResumption(SSLEngine engine) {
        SSLSession session = engine.getHandshakeSession();
        if (session != null) {
            session.invalidate();
        }
    }

    @Override
    protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws SSLException {
        if (!handshakeFuture().isDone() && in.readableBytes() > MAX_WAITING_BYTES) {
            in.skipBytes(in.readableBytes());
            throw new SSLException("over " + MAX_WAITING_BYTES + " bytes came before the end of the handshake");
        }
        super.decode(ctx, in, out);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is the promise.
    public void close(ChannelHandlerContext ctx, ChannelPromise promise) throws Exception {
        if (tasks.get() == 0) {
            super.close(ctx, promise);
        } else {
            ctx.close(promise);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) throws Exception {
        if (tasks.get() == 0 || handshakeFuture().isDone()) {
            super.channelInactive(ctx);
        } else {
            ctx.fireChannelInactive();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) throws Exception {
        // A task that outlives its connection ends in an error that concerns nobody.
        if (!ctx.isRemoved()) {
            super.exceptionCaught(ctx, cause);
        }
    }
}
