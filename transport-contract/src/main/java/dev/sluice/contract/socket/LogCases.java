package dev.sluice.contract.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The log says what an operator needs, once, and nothing that is private. */
interface LogCases extends SocketTransport {
    @ParameterizedTest(name = "hold={0}ms")
    @ValueSource(ints = {0, 50})
    default void aSubscriberGetsOneLineWhenItFallsBehindAndOneWhenItRecovers(int holdMillis, Rig rig) {
        var log = new LogTap(rig);
        Hub hub = rig.hub("logSize=256KiB");
        Bus bus = rig.bus("name=laggard");
        Gate gate = rig.gate();
        bus.subscribe(SubscribeOptions.of("load").withHold(Duration.ofMillis(holdMillis)), event -> gate.pass());
        Bus publisher = rig.bus();

        for (int number = 0; number < 500; number++) {
            publisher.publish("load", Payloads.sized(number, 4_000));
        }
        publisher.flush();
        Await.until("the fall is logged", () -> !log.entries("fallen behind").isEmpty());
        assertThat(log.entries("caught up")).isEmpty();
        gate.open();
        Await.until("the recovery is logged", () -> !log.entries("caught up").isEmpty());
        bus.close();
        hub.close();

        assertThat(log.entries("fallen behind")).singleElement().asString().contains("laggard", "load");
        assertThat(log.entries("caught up")).singleElement().asString().contains("laggard", "load");
    }

    @Test
    default void aHubThatClosesWithEventsUndeliveredSaysHowManyAndToWhom(Rig rig) {
        var log = new LogTap(rig);
        Hub hub = rig.hub("closeTimeout=500ms");
        rig.bus("name=stuck", "window=1").inbox("load");
        Bus publisher = rig.bus();
        for (int number = 0; number < 8; number++) {
            publisher.publish("load", Payloads.numbered(number));
        }
        publisher.flush();

        hub.close();

        Await.until("the loss is logged", () -> !log.entries("undelivered").isEmpty());
        assertThat(log.entries("undelivered"))
                .singleElement()
                .asString()
                .containsPattern("([78]) in all: \\1 to \"stuck\"");
    }

    @Test
    default void aLazyClientLogsOnceWhyItIsStillWaiting(Rig rig) {
        var log = new LogTap(rig);
        Bus bus = rig.bus("lazy=true");
        Await.until("the wait is logged", () -> !log.entries("Not yet connected to " + rig.address())
                .isEmpty());

        rig.hub();

        Await.until("the connection is logged", () -> !log.entries("Connected to " + rig.address())
                .isEmpty());
        bus.close();
        assertThat(log.entries("Not yet connected to " + rig.address())).hasSize(1);
    }

    @Test
    default void aBufferThatTheSystemClampsIsLoggedWithTheSysctlToRaise(Rig rig) {
        var log = new LogTap(rig);
        rig.hub();

        Bus bus = rig.bus("sndbuf=512MiB");

        bus.inbox("*");
        int granted =
                bus.status().clients().get(0).connections().get(0).clientEnd().sndbuf();
        Await.until("the clamp is logged", () -> !log.entries("sndbuf").isEmpty());
        assertThat(log.entries("sndbuf").get(0)).contains("sysctl", Integer.toString(granted));
    }

    @Test
    default void repeatedFaultsNeitherFloodTheLogNorPutAPayloadInIt(Rig rig) throws IOException {
        int faults = 100;
        String secret = "hunter2";
        var log = new LogTap(rig);
        Hub hub = rig.hub();
        Bus bus = rig.bus();
        var failing = new Recorder(event -> {
            throw new IllegalStateException(
                    "cannot handle " + event + " with " + event.data().size() + " keys");
        });
        bus.subscribe("*", failing);

        for (int fault = 0; fault < faults; fault++) {
            bus.publish(
                    "a", fault % 2 == 0 ? Payload.of(Map.of(secret, secret)) : Payload.wrap(secret.getBytes(UTF_8)));
            try (var peer = new RawPeer(rig, this, Role.PULL)) {
                peer.greet().send(Frames.publish("a", Integer.MAX_VALUE, secret.getBytes(UTF_8)));
                peer.expectBye(Frames.REASON_PROTOCOL);
            }
        }
        failing.awaitEvents(faults);
        bus.close();
        hub.close();

        assertThat(log.text()).contains("cannot handle", "an event claims").doesNotContain(secret);
        assertThat(log.entries("handler")).isNotEmpty().hasSizeLessThan(faults / 2);
        assertThat(log.entries("an event claims")).hasSizeLessThan(faults / 2);
    }
}
