package dev.sluice.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Salt's two sockets, worked by the test's own thread. Every call blocks as a Salt hub would, so a client that stops
 * reading hangs the test. Like Salt, it leaves its socket files behind.
 */
final class MockSalt implements AutoCloseable {
    private final List<Channel> channels = new ArrayList<>();
    private final ServerSocketChannel pub;
    private final ServerSocketChannel pull;
    private SocketChannel subscriber;
    private SocketChannel publisher;
    private Frames received;

    private MockSalt(SocketAddress pub, SocketAddress pull) throws IOException {
        this.pub = listen(pub);
        this.pull = listen(pull);
    }

    static MockSalt master(Path directory) throws IOException {
        return unix(directory, "master_event");
    }

    static MockSalt unix(Path directory, String bus) throws IOException {
        Files.createDirectories(directory);
        return new MockSalt(
                UnixDomainSocketAddress.of(directory.resolve(bus + "_pub.ipc")),
                UnixDomainSocketAddress.of(directory.resolve(bus + "_pull.ipc")));
    }

    static MockSalt tcp() throws IOException {
        var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        return new MockSalt(anyPort, anyPort);
    }

    int pubPort() {
        return pub.socket().getLocalPort();
    }

    int pullPort() {
        return pull.socket().getLocalPort();
    }

    /** Writes to the subscriber, waiting for one first. */
    void send(byte[]... parts) throws IOException {
        if (subscriber == null) {
            subscriber = accept(pub);
        }
        ByteBuffer bytes = ByteBuffer.wrap(Frames.join(parts));
        while (bytes.hasRemaining()) {
            subscriber.write(bytes);
        }
    }

    /** The publisher's next event, which must come in this framing. */
    Event receive(Framing framing) throws IOException {
        while (publisher == null || received.events.isEmpty()) {
            assertThat(read(1 << 16)).as("bytes from the publisher").isPositive();
        }
        assertThat(received.reader.framing()).isEqualTo(framing);
        assertThat(received.reasons).isEmpty();
        return received.events.remove(0);
    }

    /** Reads once from the publisher, waiting for one first, and returns the count or -1 at the end. */
    int read(int most) throws IOException {
        if (publisher == null) {
            publisher = accept(pull);
            received = new Frames();
        }
        ByteBuffer bytes = ByteBuffer.allocate(most);
        int count = publisher.read(bytes);
        received.reader.feed(bytes.flip());
        return count;
    }

    /** Whether anyone has connected to the pull socket. */
    boolean pullWasTouched() throws IOException {
        pull.configureBlocking(false);
        try (SocketChannel waiting = pull.accept()) {
            return publisher != null || waiting != null;
        } finally {
            pull.configureBlocking(true);
        }
    }

    /** Leaves the next {@link #send} to wait for a new connection. */
    void cutSubscriber() throws IOException {
        subscriber.close();
        subscriber = null;
    }

    @Override
    public void close() {
        try {
            for (Channel channel : channels) {
                channel.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private SocketChannel accept(ServerSocketChannel server) throws IOException {
        SocketChannel channel = server.accept();
        channels.add(channel);
        return channel;
    }

    private ServerSocketChannel listen(SocketAddress address) throws IOException {
        ServerSocketChannel server;
        if (address instanceof UnixDomainSocketAddress unix) {
            Files.deleteIfExists(unix.getPath());
            server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        } else {
            server = ServerSocketChannel.open(StandardProtocolFamily.INET);
        }
        channels.add(server);
        return server.bind(address);
    }
}
