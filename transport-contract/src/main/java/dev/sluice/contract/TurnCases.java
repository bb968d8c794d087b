package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Gather;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Sender;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Nobody starves behind a flood. */
interface TurnCases {
    @Test
    default void aHandlerThatHoldsAFloodBackGetsItsAnswers(Rig rig) {
        Floods.smallHub(rig);
        assumeTrue(rig.bus().supports(Capability.REQUESTS), "the transport has no requests");

        RequestFloodCases.askForEachEventOfAFlood(rig);
    }

    @Test
    default void aLightClientGetsThroughWhileAFloodIsHeldBack(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        Inbox stuck = rig.bus("hold=1h").inbox("flood");
        Inbox light = rig.bus("hold=1h").inbox("light");
        Bus flooder = rig.bus();
        Future<?> flood = rig.run(() -> Floods.flood(flooder, "flood"));
        Floods.awaitPause(hub);

        Floods.send(rig.bus(), "light", 3, 40);

        for (int i = 0; i < 3; i++) {
            assertThat(Payloads.numberOf(Await.event(light))).isEqualTo(i);
        }
        assertThat(flood).isNotDone();
        assertThat(Tally.lostOf(stuck, Floods.EVENTS)).isZero();
        Await.result(flood);
    }

    @Test
    default void aLargeEventThatWaitsForRoomIsNotOvertakenBySmallOnes(Rig rig) {
        Bus bus = rig.bus("lazy=true", "queueSize=64KiB");
        bus.publish("first", Payloads.sized(0, 16 << 10));
        Blocked large = Blocked.in(rig, () -> bus.publish("large", Payloads.sized(1, 60 << 10)));

        assertThat(bus.tryPublish("impatient", Payloads.numbered(-1))).isFalse();
        Blocked small = Blocked.in(rig, () -> bus.publish("small", Payloads.numbered(2)));
        rig.hub();

        Await.result(large.outcome());
        Await.result(small.outcome());
        var received = new Recorder();
        bus.subscribe(SubscribeOptions.of("*").fromStart(), received);
        assertThat(received.awaitEvents(3)).map(Event::tag).containsExactly("first", "large", "small");
    }

    @Test
    default void aHandlerGathersWhileItsOwnSubscriptionHoldsItsClientsFloodBack(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        Bus agent = rig.bus("hold=1h");
        // A reply that comes with a certificate counts only under that certificate's name.
        Sender sender = agent.status().clients().get(0).sender();
        String name = sender.proof() == Sender.Proof.CERTIFICATE ? sender.identity() : "web1";
        agent.subscribe("job", event -> agent.publish("ret/" + name, Map.of()));
        Bus bus = rig.bus("hold=1h");
        Gate gate = rig.gate();
        var gathered = new CompletableFuture<Gather.Result>();
        bus.subscribe("flood", event -> {
            gate.pass();
            if (!gathered.isDone()) {
                gathered.complete(Gather.from("ret/{name}", List.of(name))
                        .run(bus, "job", Payloads.numbered(0), Duration.ofHours(1)));
            }
        });
        Future<?> flood = rig.run(() -> Floods.flood(bus, "flood"));
        Floods.awaitPause(hub);
        Floods.fill(bus, "flood");

        gate.open();

        assertThat(Await.result(gathered).answered()).containsExactly(name);
        Await.result(flood);
        assertThat(Floods.expiredHolds(hub)).isZero();
    }
}
