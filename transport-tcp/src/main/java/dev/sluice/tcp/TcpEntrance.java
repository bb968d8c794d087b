package dev.sluice.tcp;

import dev.sluice.SluiceException;
import dev.sluice.core.io.Peer;
import dev.sluice.core.net.Entrance;
import dev.sluice.core.net.Io;
import dev.sluice.core.wire.Role;
import io.netty.channel.Channel;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A hub's port, which serves both roles. */
final class TcpEntrance implements Entrance {
    private static final int MAX_HANDSHAKE_THREADS = 32;

    private final @Nullable Tls tls;
    private final HandshakeQueue handshakes;

    /** Handshakes that cannot block get one thread for each processor, since more would only starve the loops. */
    TcpEntrance(@Nullable Tls tls, boolean handshakesMayBlock) {
        int processors = Runtime.getRuntime().availableProcessors();
        this.tls = tls;
        this.handshakes = new HandshakeQueue(
                handshakesMayBlock ? MAX_HANDSHAKE_THREADS : Math.min(processors, MAX_HANDSHAKE_THREADS));
    }

    @Override
    public ServerChannel newChannel(Io io) {
        return switch (io) {
            case EPOLL -> new EpollServerSocketChannel();
            case KQUEUE -> new KQueueServerSocketChannel();
            case NIO -> new NioServerSocketChannel();
        };
    }

    @Override
    public Set<Role> roles() {
        return Set.of(Role.PULL, Role.PUB);
    }

    @Override
    public boolean isNetwork() {
        return true;
    }

    @Override
    public String describe(Channel accepted) {
        return accepted.remoteAddress() instanceof InetSocketAddress peer
                ? NetUtil.toSocketAddressString(NetUtil.toAddressString(peer.getAddress()), peer.getPort())
                : "an unknown address";
    }

    @Override
    public void prepare(Channel accepted, Executor workers) {
        if (tls != null) {
            tls.secure(accepted, handshakes.forConnection(accepted.closeFuture(), workers), true);
        }
    }

    @Override
    public Supplier<Peer> identify(Channel accepted) {
        Peer peer = HandshakeWatch.peerOf(accepted);
        return () -> peer;
    }

    @Override
    public @Nullable SluiceException explainCut(Throwable cause) {
        return tls == null ? null : tls.explain(cause);
    }
}
