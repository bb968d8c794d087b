package dev.sluice.core.net;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.HubCore;
import dev.sluice.runtime.Closer;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Listens on one address's sockets, on the reader loop, and gives each new connection to the hub. */
@SuppressWarnings("FutureReturnValueIgnored") // A close that fails leaves nothing to do.
final class Acceptor implements Binding.Site {
    private static final long BIND_SECONDS = 30;

    private final NettyLoop loop;
    private final Sockets sockets;
    private final HubCore core;
    private final Closer closer;
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    Acceptor(NettyLoop loop, Sockets sockets, HubCore core, Closer closer) {
        this.loop = loop;
        this.sockets = sockets;
        this.core = core;
        this.closer = closer;
    }

    @Override
    public Io io() {
        return sockets.io();
    }

    @Override
    public SocketAddress listen(Entrance entrance, SocketAddress address) throws IOException {
        var bootstrap = new ServerBootstrap()
                .group(loop.thread)
                .channelFactory((ChannelFactory<ServerChannel>) () -> newListener(entrance))
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel accepted) {
                        // Once this initialiser has left the pipeline, and before the first read.
                        accepted.config().setAutoRead(false);
                        loop.execute(() -> welcome(entrance, accepted));
                    }
                });
        ChannelFuture bound = bootstrap.bind(address);
        if (!bound.awaitUninterruptibly(BIND_SECONDS, TimeUnit.SECONDS) || !bound.isSuccess()) {
            Throwable cause = bound.cause();
            throw cause instanceof IOException io
                    ? io
                    : new IOException(cause == null ? "timed out" : cause.toString(), cause);
        }
        bound.channel().pipeline().addLast(new AcceptFailures());
        listeners.add(new Listener(entrance, bound.channel()));
        return bound.channel().localAddress();
    }

    @Override
    public void unlisten(Entrance entrance) {
        for (Listener listener : List.copyOf(listeners)) {
            if (listener.entrance.equals(entrance) && listeners.remove(listener)) {
                loop.execute(listener.channel::close);
            }
        }
    }

    @Override
    public void watch(Duration pause, Runnable check) {
        Runnable round = () -> {
            try {
                if (!closed) {
                    check.run();
                    watch(pause, check);
                }
            } catch (SluiceException lost) {
                closer.fail("because it lost its address: " + lost.getMessage(), null);
            } catch (RuntimeException | Error e) {
                closer.fail("because it could not check its address: " + e, e);
            }
        };
        loop.execute(() -> loop.schedule(pause.toNanos(), () -> loop.workers.execute(round)));
    }

    @Override
    public void warn(String text) {
        loop.notices.warn(text);
    }

    void close() {
        closed = true;
        loop.execute(() -> listeners.forEach(listener -> listener.channel.close()));
    }

    private ServerChannel newListener(Entrance entrance) {
        ServerChannel listener = entrance.newChannel(sockets.io());
        if (entrance.isNetwork()) {
            // TCP fixes its window scale in the handshake, before the accepted socket can be set.
            Sockets.askForBuffer(listener.config(), ChannelOption.SO_RCVBUF, sockets.rcvbuf());
        }
        return listener;
    }

    private void welcome(Entrance entrance, Channel accepted) {
        String peer;
        try {
            sockets.configure(accepted);
            peer = entrance.describe(accepted);
        } catch (ChannelException closedAlready) {
            accepted.close();
            return;
        }
        entrance.prepare(accepted, loop.workers);
        var style = new NettyLink.Style(
                peer, entrance.isNetwork(), core.budget(), entrance::explainCut, () -> entrance.identify(accepted));
        new NettyLink(accepted, loop, style).open(sockets, link -> core.accept(link, entrance.roles()));
        accepted.config().setAutoRead(true);
    }

    private record Listener(Entrance entrance, Channel channel) {}

    /** Stands after Netty's own handler, which pauses accepting for a second, and keeps the failure out of Netty's log. */
    private final class AcceptFailures extends ChannelInboundHandlerAdapter {
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            loop.notices.warn("Cannot accept a connection: " + cause + "; if descriptors ran out, raise ulimit -n");
        }
    }
}
