package dev.sluice.salt;

import static dev.sluice.salt.Deliveries.GUARD;
import static dev.sluice.salt.Deliveries.assertFails;
import static dev.sluice.salt.Deliveries.nextEvent;
import static dev.sluice.salt.Frames.event;
import static dev.sluice.salt.Framing.BARE;
import static dev.sluice.salt.Framing.PREFIXED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gather;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PublishingTest extends WithMockSalt {
    private static final Payload MEBIBYTE = Payload.of(Map.of("blob", new byte[(1 << 20) - 11]));

    @ParameterizedTest
    @EnumSource
    void eventsLeaveStampedInOrderAndInTheStatedFraming(Framing framing) throws IOException {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MICROS);
        try (Bus bus = connect(framing, "")) {
            for (int i = 0; i < 2000; i++) {
                bus.publish("t", Map.of("n", i));
            }
            Instant after = Instant.now();
            for (long i = 0; i < 2000; i++) {
                Event event = salt.receive(framing);
                assertThat(event.data().getLong("n")).isEqualTo(i);
                assertThat(Instant.parse(event.data().getString("_stamp") + "Z"))
                        .isBetween(before, after);
            }
        }
        assertThat(salt.read(1)).isEqualTo(-1);
    }

    @Test
    void closingWritesWhatIsQueued() throws IOException {
        try (Bus bus = connect(BARE, "")) {
            bus.publish("last", Map.of());
        }
        assertThat(salt.receive(BARE).tag()).isEqualTo("last");
    }

    @Test
    void aHandlerFiresOneMebibyteWhileSaltIsStillWritingToUs() throws IOException {
        try (Bus bus = connect(PREFIXED, "&sndbuf=1")) {
            bus.subscribe("go", event -> {
                bus.publish("large", MEBIBYTE);
                bus.flush(GUARD);
            });
            Inbox echo = bus.inbox("echo");
            salt.send(event(BARE, "go"), BARE.frame("echo", MEBIBYTE));

            assertThat(nextEvent(echo).payload()).isEqualTo(MEBIBYTE);
            assertThat(salt.receive(PREFIXED).data().getBytes("blob").length).isEqualTo((1 << 20) - 11);
        }
    }

    @Test
    void flushWaitsUntilTheKernelHasTheWholeFrame() throws Exception {
        try (Bus bus = connect(BARE, "&queueSize=1")) {
            CompletableFuture<Void> receipt = bus.publishWithReceipt("large", MEBIBYTE);

            assertFails(Reason.TIMEOUT, () -> bus.flush(Duration.ofMillis(50))).hasMessageContaining("is not reading");
            assertThat(bus.tryPublish("more", MEBIBYTE)).isFalse();
            assertThat(receipt).isNotDone();
            salt.receive(BARE);
            assertThat(receipt).succeedsWithin(GUARD);
        }
    }

    @Test
    void aFrameCutMidwayIsUnknownAndNeverSentAgainWhileTheRestWaits() throws Exception {
        try (Bus bus = connect(BARE, "")) {
            bus.publish("cut", MEBIBYTE);
            bus.publish("waiting", Map.of());
            salt.read(100);
            salt.close();
            salt = MockSalt.master(directory);

            assertThat(salt.receive(BARE).tag()).isEqualTo("waiting");
            assertFails(Reason.OUTCOME_UNKNOWN, () -> bus.flush(GUARD)).hasMessageContaining("1 event failed");
        }
    }

    @Test
    void closingNamesWhatNeverReachedSalt() {
        salt.close();
        Bus bus = connect(BARE, "&lazy=true&closeTimeout=100ms");
        bus.publish("t", Map.of());

        assertFails(Reason.CLOSED, bus::close).hasMessageContaining("1 event failed: unconfirmed and never sent");
    }

    @Test
    void aPrefixedStreamStopsBarePublishingUntilSaltIsBareAgain() throws IOException {
        try (Bus bus = connect(BARE, "")) {
            Inbox inbox = bus.inbox("*");
            salt.send(event(PREFIXED, "upgraded"));
            nextEvent(inbox);
            assertFails(Reason.PROTOCOL, () -> bus.publish("lost", Map.of())).hasMessageContaining("framing=prefixed");

            salt.cutSubscriber();
            assertThat(inbox.poll(GUARD)).isEqualTo(Deliveries.CUT);
            salt.send(event(BARE, "downgraded"));
            nextEvent(inbox);
            bus.publish("sent", Map.of());
            assertThat(salt.receive(BARE).tag()).isEqualTo("sent");
        }
    }

    @Test
    void tcpModeWorksBothWays() throws IOException {
        try (MockSalt tcp = MockSalt.tcp();
                Bus bus = Bus.connect("salt://127.0.0.1?framing=prefixed&io=" + io + "&pub=" + tcp.pubPort() + "&pull="
                        + tcp.pullPort())) {
            bus.subscribe("ping", event -> bus.publish("pong", event.payload()));
            tcp.send(event(BARE, "ping"));

            assertThat(tcp.receive(PREFIXED).tag()).isEqualTo("pong");
        }
    }

    @Test
    void swappedPortsAreNamedOnceSaltSpeaks() throws IOException {
        try (MockSalt tcp = MockSalt.tcp();
                Bus bus = Bus.connect("salt://127.0.0.1?framing=bare&sndbuf=8KiB&io=" + io + "&pub=" + tcp.pullPort()
                        + "&pull=" + tcp.pubPort() + "&maxEventSize=16MiB")) {
            bus.publish("stuck", Map.of("blob", new byte[12 << 20]));
            tcp.send(event(BARE, "t"));

            assertFails(Reason.PROTOCOL, () -> bus.flush(GUARD)).hasMessageContaining("swapped");
        }
    }

    @Test
    void gatherCollectsRepliesFromSaltsBus() throws Exception {
        try (Bus bus = connect(BARE, "")) {
            var result = CompletableFuture.supplyAsync(() ->
                    Gather.from("ret/{name}", List.of("web01", "web02")).run(bus, "run", Payload.of(Map.of()), GUARD));
            assertThat(salt.receive(BARE).tag()).isEqualTo("run");
            salt.send(event(BARE, "ret/web02"), event(BARE, "ret/other"), event(BARE, "ret/web01"));

            assertThat(result.get().replies()).containsOnlyKeys("web01", "web02");
            assertThat(result.get().gaps()).isEmpty();
        }
    }

    private Bus connect(Framing framing, String settings) {
        String buffer = settings.contains("sndbuf") ? "" : "&sndbuf=64KiB";
        return Bus.connect("salt:" + directory + "?io=" + io + "&framing="
                + framing.name().toLowerCase(Locale.ROOT) + buffer + settings);
    }
}
