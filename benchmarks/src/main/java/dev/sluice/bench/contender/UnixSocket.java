package dev.sluice.bench.contender;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** The JDK's Unix channel as the {@code Socket} that Jedis wants. A read or a write is one blocking system call. */
final class UnixSocket extends Socket {
    /** The send buffer that Sluice asks for by default. */
    static final int SEND_BUFFER = 1 << 20;

    private final SocketChannel channel;

    UnixSocket(Path path) throws IOException {
        channel = open(path);
    }

    static SocketChannel open(Path path) throws IOException {
        return SocketChannel.open(UnixDomainSocketAddress.of(path))
                .setOption(StandardSocketOptions.SO_SNDBUF, SEND_BUFFER);
    }

    @Override
    public InputStream getInputStream() {
        return Channels.newInputStream(channel);
    }

    @Override
    public OutputStream getOutputStream() {
        return Channels.newOutputStream(channel);
    }

    @Override
    public boolean isBound() {
        return true;
    }

    @Override
    public boolean isConnected() {
        return channel.isConnected();
    }

    @Override
    public boolean isClosed() {
        return !channel.isOpen();
    }

    @Override
    public synchronized void close() throws IOException {
        channel.close();
        super.close();
    }
}
