package dev.sluice.tcp;

import dev.sluice.contract.socket.Role;
import dev.sluice.contract.socket.SocketTransport;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;

/** Runs a test class on {@code tcp://}. */
interface OverTcp extends SocketTransport {
    @Override
    default String freshAddress(Path directory) {
        return "tcp://127.0.0.1:" + Ports.free();
    }

    @Override
    default SocketAddress endpoint(String address, Role role) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.of(address));
    }
}
