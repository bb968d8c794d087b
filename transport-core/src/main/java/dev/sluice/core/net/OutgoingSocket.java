package dev.sluice.core.net;

import dev.sluice.core.io.Budget;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Peer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/** A client's socket for one address, until it has a receiver. It belongs to its loop. */
@SuppressWarnings("FutureReturnValueIgnored") // The listener takes the outcome, and a close cannot be helped.
final class OutgoingSocket {
    final SocketAddress address;

    private final NettyLoop loop;
    private final Sockets sockets;
    private final Channel channel;
    private final NettyLink link;
    private final boolean network;

    /** Makes the socket, which fails with a {@link RuntimeException} if descriptors have run out. */
    OutgoingSocket(NettyLoop loop, Sockets sockets, Connector connector, SocketAddress address, Duration timeout) {
        this.address = address;
        this.loop = loop;
        this.sockets = sockets;
        this.network = connector.isNetwork();
        this.channel = connector.newChannel(sockets.io(), loop.workers);
        sockets.configure(channel);
        channel.config().setConnectTimeoutMillis((int) Math.max(1, Math.min(timeout.toMillis(), Integer.MAX_VALUE)));
        if (network) {
            // The system may give this socket the very port that a hub is about to bind.
            channel.config().setOption(ChannelOption.SO_REUSEADDR, true);
        }
        var style = new NettyLink.Style(
                connector.describe(),
                network,
                new Budget(Long.MAX_VALUE),
                connector::explainCut,
                () -> () -> Peer.UNVERIFIED);
        this.link = new NettyLink(channel, loop, style);
    }

    /** Connects, and calls one of the two. */
    void connect(Runnable onConnected, Consumer<Throwable> onFailed) {
        loop.dialing.add(channel);
        ChannelFuture registered = loop.thread.register(channel);
        (registered.cause() != null ? registered : channel.connect(address))
                .addListener(attempt -> loop.guard(() -> {
                    if (!attempt.isSuccess()) {
                        close();
                        onFailed.accept(attempt.cause());
                    } else if (network && address.equals(channel.localAddress())) {
                        reset();
                        onFailed.accept(new ConnectException("Connection refused"));
                    } else {
                        onConnected.run();
                    }
                }));
    }

    /** Gives the connected socket its receiver, which from now on hears of a close. */
    void open(Function<Link, Link.Receiver> receivers) {
        loop.dialing.remove(channel);
        link.open(sockets, receivers);
    }

    void close() {
        loop.dialing.remove(channel);
        if (channel.isActive()) {
            link.close();
        } else {
            channel.close();
        }
    }

    /**
     * TCP connects a socket to itself if nobody listens on a local port and the system picks that port as the source. An
     * orderly close would keep the port taken for a minute.
     */
    private void reset() {
        channel.config().setOption(ChannelOption.SO_LINGER, 0);
        close();
    }
}
