package dev.sluice.tcp;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.net.Connector;
import dev.sluice.core.net.Io;
import dev.sluice.spi.Text;
import io.netty.channel.Channel;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.kqueue.KQueueSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches a hub's port, and says why not. */
record TcpConnector(HostPort target, @Nullable Tls tls) implements Connector {
    @Override
    public String describe() {
        return target.toString();
    }

    @Override
    public boolean isNetwork() {
        return true;
    }

    @Override
    public List<SocketAddress> resolve(Io io) throws UnknownHostException {
        return Stream.of(InetAddress.getAllByName(target.host()))
                .<SocketAddress>map(host -> new InetSocketAddress(host, target.port()))
                .toList();
    }

    @Override
    public Channel newChannel(Io io, Executor workers) {
        Channel channel =
                switch (io) {
                    case EPOLL -> new EpollSocketChannel();
                    case KQUEUE -> new KQueueSocketChannel();
                    case NIO -> new NioSocketChannel();
                };
        if (tls != null) {
            tls.secure(channel, workers);
        }
        return channel;
    }

    @Override
    public SluiceException explainFailure(Throwable cause) {
        String detail = Text.escape(Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
        String advice;
        if (cause instanceof UnknownHostException) {
            advice = "the host is unknown; check its spelling and the name service";
        } else if (cause instanceof ConnectTimeoutException) {
            advice = "nothing answered within connectTimeout; check the address and any firewall";
        } else {
            advice = "check that a hub listens there, or set lazy=true to wait for one";
        }
        return new SluiceException(
                Reason.UNREACHABLE, "cannot reach " + target + " (" + detail + "): " + advice, cause);
    }

    @Override
    public @Nullable SluiceException explainCut(Throwable cause) {
        return tls == null ? null : tls.explain(cause);
    }
}
