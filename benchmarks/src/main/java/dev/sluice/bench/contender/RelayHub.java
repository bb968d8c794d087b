package dev.sluice.bench.contender;

import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Parent;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A process that copies the bytes of its first connection to all later ones, each of which it greets with a byte. */
final class RelayHub {
    static final int BUFFER = 256 * 1024;

    private RelayHub() {}

    /** Listens on the Unix socket given. */
    public static void main(String[] arguments) {
        Parent.serve(() -> {
            ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                    .bind(UnixDomainSocketAddress.of(arguments[0]));
            Parent.answer("listening");
            SocketChannel source = listener.accept();
            List<SocketChannel> sinks = new CopyOnWriteArrayList<>();
            Daemon.start("copier", () -> copy(source, sinks));
            while (true) {
                SocketChannel sink = listener.accept();
                sinks.add(sink.setOption(StandardSocketOptions.SO_SNDBUF, UnixSocket.SEND_BUFFER));
                sink.write(ByteBuffer.allocate(1));
            }
        });
    }

    /** Writes all that has been put in the buffer, and leaves it there. */
    static void write(ByteBuffer buffer, SocketChannel sink) throws IOException {
        buffer.flip();
        while (buffer.hasRemaining()) {
            sink.write(buffer);
        }
    }

    private static void copy(SocketChannel source, List<SocketChannel> sinks) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER);
        while (source.read(buffer.clear()) >= 0) {
            for (SocketChannel sink : sinks) {
                write(buffer, sink);
            }
        }
    }
}
