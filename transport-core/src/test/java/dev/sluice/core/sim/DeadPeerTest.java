package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a hub does about clients that have died, or come back without a memory. */
class DeadPeerTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final List<String> AUDIT = List.of("audit");

    private final World world = new World(1);

    @Test
    void aSenderThatStartsAnewUnderItsOldIdLosesNoAcknowledgedEvent() {
        SimHub hub = hub();

        for (int events : List.of(5, 3)) {
            var sender = new SimPeer(world, hub, Role.PULL, "job", new UUID(1, 1));
            IntStream.range(0, events).forEach(i -> sender.publish("a", 10));
            world.runUntil("they are acknowledged", () -> sender.acknowledged() == events);
            sender.crash();
        }

        assertThat(hub.awaitStatus().traffic().events()).isEqualTo(8);
    }

    @Test
    void publishersThatDieDuringAPauseGiveTheirConnectionsToTheLiving() {
        SimHub hub = hub("maxConnections", "5");
        pauseFor(subscriber(hub, "auditor", HOUR), hub);

        for (int i = 0; i < 20; i++) {
            var sender = new SimPeer(world, hub, Role.PULL, "job");
            assertThat(sender.isWelcome()).isTrue();
            sender.publish("a", 30_000);
            world.runFor(Duration.ofMillis(1));
            sender.crash();
        }
    }

    @Test
    void aLightClientGetsThroughWhileADeadConsumerHoldsAFloodBack() {
        SimHub hub = hub();
        pauseFor(subscriber(hub, "auditor", HOUR), hub).crash();
        var light = new SimPeer(world, hub, Role.PULL, "light");

        light.publish("a", 100);

        world.runUntil("it is acknowledged", () -> light.acknowledged() == 1);
        assertThat(hub.awaitStatus().traffic().paused()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"PT20S,PT20S,true", "PT1M,PT1M,true", "PT20S,PT1H,true", "PT2H,PT1H,true", "PT1M,PT20S,false"})
    void aSuccessorWhoseHoldIsNoShorterEndsADeadConsumersHold(Duration dead, Duration successor, boolean takesOver) {
        SimHub hub = hub();
        pauseFor(subscriber(hub, "auditor", dead), hub).crash();
        world.runFor(Duration.ofMillis(10));
        assertThat(hub.awaitStatus().traffic().paused()).isTrue();

        subscriber(hub, "auditor", successor);

        assertThat(disconnected(hub)).hasSize(takesOver ? 0 : 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withAShortHoldOneThatCameWhileTheOtherStillSpokeIsASibling(boolean spoke) {
        SimHub hub = hub();
        SimPeer first = subscriber(hub, "worker", Duration.ofSeconds(2));
        subscriber(hub, "worker", Duration.ofSeconds(2));
        if (spoke) {
            first.send(new Message.Bare(Wire.PING));
        }

        first.crash();
        world.runFor(Duration.ofMillis(10));

        assertThat(disconnected(hub)).hasSize(spoke ? 1 : 0);
    }

    @Test
    void aSuccessorThatIsCutWhenTheHubNoticesTheDeathTakesOverOnItsReturn() {
        SimHub hub = hub();
        SimPeer dead = subscriber(hub, "auditor", HOUR);
        var id = new UUID(1, 1);
        var successor = new SimPeer(world, hub, Role.PUB, "auditor", id);
        successor.subscribe(HOUR, AUDIT);
        successor.awaitSubscribed();
        for (SimPeer peer : List.of(successor, dead)) {
            peer.crash();
            world.runFor(Duration.ofMillis(10));
        }
        assertThat(disconnected(hub)).hasSize(2);

        assertThat(new SimPeer(world, hub, Role.PUB, "auditor", id).isWelcome()).isTrue();

        assertThat(disconnected(hub)).isEmpty();
    }

    @Test
    void deadSubscribersGiveTheirMemoryToALiveOneOldestFirst() {
        SimHub hub = hub();
        List<String> costly = Collections.nCopies(15, "x".repeat(1000));
        for (String name : List.of("oldest", "older", "live")) {
            var peer = new SimPeer(world, hub, Role.PUB, name);
            IntStream.range(0, 80).forEach(i -> peer.subscribe(HOUR, costly));
            assertThat(peer.awaitSubscribed()).isEqualTo(80);
            if (!name.equals("live")) {
                peer.crash();
                world.runFor(Duration.ofMillis(10));
            }
        }

        assertThat(disconnected(hub)).containsExactly("older");
    }

    @Test
    void aLongHoldKeepsWhatACrashedConsumerHadReceivedAndNotHandled() {
        SimHub hub = hub();
        var first = new SimSession(world, hub, Map.of("name", "auditor", "hold", "1h"));
        CompletableFuture<Inbox> unread = first.bus.inboxAsync(SubscribeOptions.of("audit"));
        world.runUntil("it is live", unread::isDone);
        String cursor = unread.join().cursor();
        var publisher = new SimPeer(world, hub, Role.PULL, "flood");
        publisher.publish("audit", 10);
        world.runFor(Duration.ofSeconds(1));
        IntStream.range(0, 100).forEach(i -> publisher.publish("other", 10_000));
        world.runFor(Duration.ofSeconds(1));
        assertThat(publisher.acknowledged())
                .as("the flood, which is held only near the overrun")
                .isBetween(20L, 26L);

        first.crash();
        var second = new SimSession(world, hub, Map.of("name", "auditor", "hold", "1h"));
        CompletableFuture<Inbox> inbox =
                second.bus.inboxAsync(SubscribeOptions.of("audit").after(cursor));
        world.runFor(Duration.ofSeconds(5));

        assertThat(SimSession.poll(inbox)).isInstanceOf(Event.class);
        world.runUntil("the flood goes on", () -> publisher.acknowledged() == 101);
    }

    @Test
    void noHoldKeepsAnEventThatWasPolledSoASuccessorFromBeforeItGetsAGap() {
        SimHub hub = hub();
        var first = new SimSession(world, hub, Map.of("name", "auditor", "hold", "1h"));
        CompletableFuture<Inbox> polled = first.bus.inboxAsync(SubscribeOptions.of("audit"));
        world.runUntil("it is live", polled::isDone);
        String cursor = polled.join().cursor();
        var publisher = new SimPeer(world, hub, Role.PULL, "flood");
        publisher.publish("audit", 10);
        world.runUntil("it is polled", () -> SimSession.poll(polled) != null);
        IntStream.range(0, 100).forEach(i -> publisher.publish("other", 10_000));
        world.runUntil("the flood is through", () -> publisher.acknowledged() == 101);

        first.crash();
        var second = new SimSession(world, hub, Map.of("name", "auditor", "hold", "1h"));
        CompletableFuture<Inbox> inbox =
                second.bus.inboxAsync(SubscribeOptions.of("audit").after(cursor));
        world.runFor(Duration.ofSeconds(5));

        assertThat(SimSession.poll(inbox)).isEqualTo(new Gap(Gap.Cause.CURSOR_TOO_OLD, OptionalLong.empty()));
    }

    @Test
    void aClosingHubCountsWhatEachClientHasNotBeenDelivered() {
        SimHub hub = hub();
        subscriber(hub, "dead", HOUR).crash();
        var live = new SimSession(world, hub, Map.of("name", "live"));
        world.runUntil("it is live", live.bus.inboxAsync(SubscribeOptions.of("audit"))::isDone);
        var publisher = new SimPeer(world, hub, Role.PULL, "job");
        IntStream.range(0, 7).forEach(i -> publisher.publish("audit", 10));
        world.runUntil("they are acknowledged", () -> publisher.acknowledged() == 7);

        assertThat(hub.closeAndCount()).singleElement().satisfies(client -> {
            assertThat(client.client()).contains("dead");
            assertThat(client.events()).isEqualTo(7);
        });
    }

    private SimHub hub() {
        return hub("maxConnections", "100");
    }

    private SimHub hub(String setting, String value) {
        return new SimHub(world, Map.of("logSize", "256KiB", setting, value));
    }

    private SimPeer subscriber(SimHub hub, String name, Duration hold) {
        var peer = new SimPeer(world, hub, Role.PUB, name);
        peer.subscribe(hold, AUDIT);
        peer.awaitSubscribed();
        return peer;
    }

    private SimPeer pauseFor(SimPeer subscriber, SimHub hub) {
        var flood = new SimPeer(world, hub, Role.PULL, "flood");
        IntStream.range(0, 10).forEach(i -> flood.publish("audit", 20_000));
        world.runUntil("the hub pauses", () -> flood.acknowledged() == 2);
        return subscriber;
    }

    private static List<String> disconnected(SimHub hub) {
        return hub.awaitStatus().clients().stream()
                .filter(client -> client.connections().isEmpty())
                .map(client -> client.sender().claimedName())
                .toList();
    }
}
