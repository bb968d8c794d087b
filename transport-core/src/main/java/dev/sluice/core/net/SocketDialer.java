package dev.sluice.core.net;

import dev.sluice.SluiceException;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.io.Budget;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Peer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.io.IOException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Connects a channel for a connector, keeping whatever may block off the loop. */
final class SocketDialer implements Dialer {
    private final Sockets sockets;
    private final Connector connector;
    private final Duration timeout;

    SocketDialer(Sockets sockets, Connector connector, Duration timeout) {
        this.sockets = sockets;
        this.connector = connector;
        this.timeout = timeout;
    }

    @Override
    public void dial(Loop owner, Function<Link, Link.Receiver> onConnected, Consumer<SluiceException> onFailed) {
        NettyLoop loop = (NettyLoop) owner;
        Consumer<Throwable> explain = cause -> loop.workers.execute(() -> loop.guard(() -> {
            SluiceException failure = connector.explainFailure(cause);
            loop.execute(() -> onFailed.accept(failure));
        }));
        loop.workers.execute(() -> loop.guard(() -> {
            try {
                List<SocketAddress> addresses = connector.resolve(sockets.io());
                loop.execute(() -> connect(loop, addresses, onConnected, explain));
            } catch (IOException | RuntimeException e) {
                explain.accept(e);
            }
        }));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The listeners take the outcomes, and a close cannot be helped.
    private void connect(
            NettyLoop loop,
            List<SocketAddress> addresses,
            Function<Link, Link.Receiver> onConnected,
            Consumer<Throwable> explain) {
        if (loop.isReleased()) {
            return;
        }
        Channel channel;
        try {
            channel = connector.newChannel(sockets.io(), loop.workers);
        } catch (RuntimeException outOfDescriptors) {
            explain.accept(outOfDescriptors);
            return;
        }
        sockets.configure(channel);
        channel.config().setConnectTimeoutMillis((int) Math.max(1, Math.min(timeout.toMillis(), Integer.MAX_VALUE)));
        var style = new NettyLink.Style(
                connector.describe(),
                connector.isNetwork(),
                new Budget(Long.MAX_VALUE),
                connector::explainCut,
                () -> () -> Peer.UNVERIFIED);
        var link = new NettyLink(channel, loop, style);
        loop.dialing.add(channel);
        ChannelFuture registered = loop.thread.register(channel);
        (registered.cause() != null ? registered : channel.connect(addresses.get(0)))
                .addListener(attempt -> loop.guard(() -> {
                    loop.dialing.remove(channel);
                    if (attempt.isSuccess()) {
                        link.open(sockets, onConnected);
                        return;
                    }
                    channel.close();
                    if (addresses.size() > 1) {
                        connect(loop, addresses.subList(1, addresses.size()), onConnected, explain);
                    } else {
                        explain.accept(attempt.cause());
                    }
                }));
    }
}
