package dev.sluice.unix;

import dev.sluice.contract.socket.Role;
import dev.sluice.contract.socket.SocketTransport;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;

/** The suites' hooks for {@code unix:}. */
interface UnixUnderTest extends SocketTransport {
    static Path directoryOf(String address) {
        return Path.of(address.substring("unix:".length()));
    }

    @Override
    default String freshAddress(Path directory) {
        return "unix:" + directory;
    }

    @Override
    default SocketAddress endpoint(String address, Role role) {
        return UnixDomainSocketAddress.of(directoryOf(address).resolve(role == Role.PULL ? "pull.sock" : "pub.sock"));
    }
}
