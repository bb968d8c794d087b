package dev.sluice.contract.socket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Payload;
import dev.sluice.Status;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The size of a socket's buffers changes speed and nothing else. */
interface SelfSendCases extends SocketTransport {
    @ParameterizedTest(name = "sndbuf={0}")
    @ValueSource(strings = {"1", "8KiB", "default", "1MiB"})
    default void aHandlerPublishesAnySizeToItsOwnBus(String sndbuf, Rig rig) {
        publishEverySizeToOwnBus(rig, sndbuf);
    }

    static void publishEverySizeToOwnBus(Rig rig, String sndbuf, String... more) {
        Stream<String> buffer = sndbuf.equals("default") ? Stream.of() : Stream.of("sndbuf=" + sndbuf);
        String[] settings = Stream.concat(buffer, Stream.of(more)).toArray(String[]::new);
        rig.hub(settings);
        Bus bus = rig.bus(settings);
        List<Payload> sent = new ArrayList<>(
                List.of(Payloads.sized(0, 29_000), Payloads.sized(1, 350_000), Payloads.sized(2, 1_048_576)));
        for (int tiny = 0; tiny < 10_000; tiny++) {
            sent.add(Payloads.numbered(sent.size()));
        }
        var received = new Recorder();
        bus.subscribe("result", received);
        bus.subscribe("go", event -> sent.forEach(payload -> bus.publish("result", payload)));

        bus.publish("go", Payloads.numbered(0));

        List<Event> events = received.awaitEvents(sent.size());
        Expect.inOrder(events, sent.size());
        assertThat(events.stream().map(Event::payload)).isEqualTo(sent);
    }

    /** The control: the fault that the case above would meet if one thread did both jobs. */
    @Test
    default void oneThreadThatWritesToAPlainSocketItShouldReadDoesBlock(Rig rig) throws IOException {
        SocketAddress at = endpoint(rig.address(), Role.PULL);
        ServerSocketChannel listener = rig.closeLater(Listeners.open(at));
        listener.setOption(StandardSocketOptions.SO_RCVBUF, 8192);
        SocketChannel writing = rig.closeLater(SocketChannel.open(at));
        writing.setOption(StandardSocketOptions.SO_SNDBUF, 8192);
        SocketChannel reading = rig.closeLater(listener.accept());

        Future<Integer> write = rig.call(() -> writing.write(ByteBuffer.allocate(350_000)));

        Assertions.assertThrows(TimeoutException.class, () -> write.get(200, TimeUnit.MILLISECONDS));
        ByteBuffer drained = ByteBuffer.allocate(350_000);
        while (drained.hasRemaining()) {
            assertThat(reading.read(drained)).isPositive();
        }
        assertThat(Await.result(write))
                .as("what is written once another thread reads")
                .isEqualTo(350_000);
    }

    @Test
    default void statusShowsTheGrantedBuffersAtBothEndsOfBothConnections(Rig rig) {
        Hub hub = rig.hub("sndbuf=24KiB", "rcvbuf=40KiB");
        Bus bus = rig.bus("sndbuf=16KiB", "rcvbuf=48KiB");
        bus.inbox("*");
        bus.publish("a", Payloads.numbered(0));
        bus.flush();

        for (Status status : List.of(hub.status(), bus.status())) {
            String io = hubOptions().settings().getOrDefault("io", status.io());
            List<Status.Connection> connections = status.clients().get(0).connections();
            assertThat(connections).extracting(Status.Connection::role).containsExactlyInAnyOrder("pull", "pub");
            assertThat(connections).allSatisfy(connection -> {
                assertThat(connection.hubEnd()).isEqualTo(new Status.Socket(io, 24 << 10, 40 << 10));
                assertThat(connection.clientEnd()).isEqualTo(new Status.Socket(io, 16 << 10, 48 << 10));
            });
        }
    }

    @Test
    default void statusShowsWhatWasGrantedRatherThanWhatWasAsked(Rig rig) throws IOException {
        Hub hub = rig.hub("sndbuf=1");
        rig.bus("sndbuf=1").inbox("*");
        SocketChannel plain = rig.closeLater(SocketChannel.open(endpoint(rig.address(), Role.PULL)));
        int minimum = plain.setOption(StandardSocketOptions.SO_SNDBUF, 1).getOption(StandardSocketOptions.SO_SNDBUF);

        assertThat(hub.status().clients().get(0).connections()).isNotEmpty().allSatisfy(connection -> {
            assertThat(connection.hubEnd().sndbuf()).isEqualTo(minimum);
            assertThat(connection.clientEnd().sndbuf()).isEqualTo(minimum);
        });
    }
}
