package dev.sluice.unix;

import dev.sluice.core.io.Peer;
import dev.sluice.core.net.Entrance;
import dev.sluice.core.net.Io;
import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Text;
import io.netty.channel.Channel;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.kqueue.KQueueServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Supplier;

/** One of a hub's two sockets. */
record UnixEntrance(Path socket, Role role) implements Entrance {
    @Override
    public ServerChannel newChannel(Io io) {
        return switch (io) {
            case EPOLL -> new EpollServerDomainSocketChannel();
            case KQUEUE -> new KQueueServerDomainSocketChannel();
            case NIO -> new NioServerDomainSocketChannel();
        };
    }

    @Override
    public Set<Role> roles() {
        return Set.of(role);
    }

    @Override
    public boolean isNetwork() {
        return false;
    }

    @Override
    public String describe(Channel accepted) {
        return Text.escape(socket.toString());
    }

    @Override
    public Supplier<Peer> identify(Channel accepted) {
        return Credentials.of(accepted);
    }
}
