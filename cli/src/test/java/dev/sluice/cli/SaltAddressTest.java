package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Bus;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against a relay that, like Salt's hub, copies frames from its pull socket to its pub socket. */
class SaltAddressTest {
    private final List<SocketChannel> subscribers = new ArrayList<>();
    private ServerSocketChannel pub;
    private ServerSocketChannel pull;
    private String address;

    @BeforeEach
    void relay(@TempDir Path directory) throws IOException {
        address = "salt:" + directory + "?framing=bare";
        pub = listen(directory.resolve("master_event_pub.ipc"));
        pub.configureBlocking(false);
        pull = listen(directory.resolve("master_event_pull.ipc"));
        new Thread(new FutureTask<>(this::accept)).start();
    }

    @AfterEach
    synchronized void close() throws IOException {
        pull.close();
        pub.close();
        for (SocketChannel subscriber : subscribers) {
            subscriber.close();
        }
    }

    @Test
    void tailShowsWhatSendSentWithoutACursor() throws Exception {
        Run tail = Run.start("tail", address, "--count", "2").listening();

        Run.start("send", address, "one", "{\"n\": 1}").exits(0);
        tail.out.await("one");
        Run.withInput("{\"tag\": \"two\", \"data\": {}}", "send", address, "--lines", "-")
                .exits(0);

        assertThat(tail.exits(0).tags()).containsExactly("one", "two");
        JsonNode first = tail.json().get(0);
        assertThat(first.at("/data/n").asInt()).isEqualTo(1);
        assertThat(first.get("cursor").isNull()).isTrue();
    }

    @Test
    void gatherCollects() throws Exception {
        try (Bus minion = Bus.connect(address)) {
            minion.subscribe("run", job -> minion.publish("ret/web01", job.payload()));

            Run gather = Run.start("gather", address, "run", "--replies=ret/{name}", "--agents=web01", "--timeout=1m");

            assertThat(gather.exits(0).tags()).containsExactly("ret/web01");
        }
    }

    @Test
    void whatSaltCannotDoIsRefused() throws Exception {
        assertThat(Run.start("status", address).exits(1).err.text()).contains("Salt");
        assertThat(Run.start("tail", address, "--from", "start").exits(1).err.text())
                .contains("Salt");
        assertThat(Run.start("tail", address, "--hold", "1s").exits(1).err.text())
                .contains("Salt");
    }

    private static ServerSocketChannel listen(Path path) throws IOException {
        return ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path));
    }

    private Void accept() throws IOException {
        while (true) {
            SocketChannel publisher = pull.accept();
            new Thread(new FutureTask<>(() -> copy(publisher))).start();
        }
    }

    private Void copy(SocketChannel publisher) throws IOException {
        try (publisher) {
            for (ByteBuffer frames = ByteBuffer.allocate(4096); publisher.read(frames.clear()) >= 0; ) {
                broadcast(frames.flip());
            }
        }
        return null;
    }

    private synchronized void broadcast(ByteBuffer frames) throws IOException {
        for (SocketChannel joined = pub.accept(); joined != null; joined = pub.accept()) {
            subscribers.add(joined);
        }
        for (SocketChannel subscriber : subscribers) {
            try {
                subscriber.write(frames.duplicate());
            } catch (IOException left) {
                subscriber.close();
            }
        }
    }
}
