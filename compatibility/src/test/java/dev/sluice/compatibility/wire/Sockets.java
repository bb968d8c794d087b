package dev.sluice.compatibility.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Blocking Unix sockets and the threads that read them. Closing it ends them all. Thread-safe. */
final class Sockets implements AutoCloseable {
    private final Queue<Channel> channels = new ConcurrentLinkedQueue<>();
    private volatile Throwable failure;

    /** Opens a connection such as {@code alice.pull} to the hub in this directory. */
    SocketChannel connect(Path directory, String connection) throws IOException {
        String role = connection.substring(connection.indexOf('.') + 1);
        SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(directory.resolve(role + ".sock")));
        channels.add(channel);
        return channel;
    }

    /** Listens as a hub does, and serves each connection on a thread of its own. */
    void listen(Path directory, Task<SocketChannel> serve) throws IOException {
        for (String file : List.of("pull.sock", "pub.sock")) {
            ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
            channels.add(server.bind(UnixDomainSocketAddress.of(directory.resolve(file))));
            spawn(server, listener -> {
                while (true) {
                    SocketChannel channel = listener.accept();
                    channels.add(channel);
                    spawn(channel, serve);
                }
            });
        }
    }

    /** Runs a task on a thread of its own, and closes the channel when the task ends. */
    <T extends Channel> void spawn(T channel, Task<T> task) {
        var thread = new Thread(() -> {
            try {
                task.run(channel);
            } catch (IOException closed) {
                // The end of a connection is no failure by itself. Whoever waits for a frame will miss it.
            } catch (Exception | AssertionError e) {
                failure = e;
            } finally {
                close(channel);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    /** Throws what a task has thrown. */
    void check() {
        if (failure != null) {
            throw new AssertionError(failure);
        }
    }

    /** Writes unless the connection has ended, which its reader will notice. */
    static void write(SocketChannel channel, ByteBuffer bytes) {
        try {
            channel.write(bytes);
        } catch (IOException closed) {
            // The peer's last frames may still be there to read.
        }
    }

    static void close(Channel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        channels.forEach(Sockets::close);
    }

    interface Task<T> {
        void run(T channel) throws Exception;
    }
}
