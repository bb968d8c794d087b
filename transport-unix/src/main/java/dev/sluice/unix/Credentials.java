package dev.sluice.unix;

import dev.sluice.Sender;
import dev.sluice.core.io.Peer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.unix.PeerCredentials;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.net.ExtendedSocketOptions;
import jdk.net.UnixDomainPrincipal;

/** Asks the kernel who is at the other end of a socket. */
final class Credentials {
    private Credentials() {}

    /**
     * Reads the descriptor now, and leaves looking up the name, which may ask a directory service, to the supplier. Netty's
     * kqueue asks for credentials at the wrong socket level, so its answer proves nothing and is not used.
     */
    static Supplier<Peer> of(Channel channel) {
        if (channel instanceof EpollDomainSocketChannel epoll) {
            try {
                PeerCredentials credentials = epoll.peerCredentials();
                int pid = credentials.pid();
                return () -> OverflowUser.is(credentials.uid())
                        ? Peer.UNVERIFIED
                        : new Peer(
                                Sender.Proof.OS_USER,
                                userName(credentials.uid(), pid),
                                pid > 0 ? OptionalLong.of(pid) : OptionalLong.empty());
            } catch (IOException closedAlready) {
                return () -> Peer.UNVERIFIED;
            }
        }
        return channel instanceof NioDomainSocketChannel ? () -> ofNio(channel) : () -> Peer.UNVERIFIED;
    }

    private static Peer ofNio(Channel channel) {
        try {
            UnixDomainPrincipal principal =
                    channel.config().getOption(NioChannelOption.of(ExtendedSocketOptions.SO_PEERCRED));
            return principal == null || OverflowUser.is(principal.user())
                    ? Peer.UNVERIFIED
                    : new Peer(Sender.Proof.OS_USER, nameOf(principal.user()), OptionalLong.empty());
        } catch (ChannelException | UnsupportedOperationException e) {
            return Peer.UNVERIFIED;
        }
    }

    /** The JDK calls a user without a name by the uid, which it takes for a signed number. */
    private static String nameOf(UserPrincipal user) {
        String name = user.getName();
        return name.matches("-[0-9]{1,10}") ? Integer.toUnsignedString((int) Long.parseLong(name)) : name;
    }

    private static String userName(int uid, int pid) {
        return ownerName(uid, pid).or(() -> localName(uid)).orElseGet(() -> Integer.toUnsignedString(uid));
    }

    /** The JDK names a user only as some file's owner. One stat gives number and name, so a reused pid misleads nobody. */
    private static Optional<String> ownerName(int uid, int pid) {
        try {
            Map<String, Object> attributes =
                    Files.readAttributes(Path.of("/proc", Integer.toString(pid)), "unix:uid,owner");
            return (Objects.equals(attributes.get("uid"), uid)
                            && attributes.get("owner") instanceof UserPrincipal owner)
                    ? Optional.of(nameOf(owner))
                    : Optional.empty();
        } catch (IOException goneOrHidden) {
            return Optional.empty();
        }
    }

    private static Optional<String> localName(int uid) {
        try (Stream<String> lines = Files.lines(Path.of("/etc/passwd"))) {
            return lines.map(line -> line.split(":", -1))
                    .filter(fields -> fields.length > 2 && fields[2].equals(Integer.toUnsignedString(uid)))
                    .map(fields -> fields[0])
                    .findFirst();
        } catch (IOException | UncheckedIOException e) {
            return Optional.empty();
        }
    }
}
