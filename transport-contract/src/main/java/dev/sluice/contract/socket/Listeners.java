package dev.sluice.contract.socket;

import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;

/** Plain JDK listeners that stand where a hub would. */
final class Listeners {
    private Listeners() {}

    static ServerSocketChannel open(SocketAddress at) throws IOException {
        if (at instanceof UnixDomainSocketAddress unix) {
            Files.createDirectories(unix.getPath().getParent());
            return ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(at);
        }
        return ServerSocketChannel.open().bind(at);
    }
}
