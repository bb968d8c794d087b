package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.Rule;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Named scenarios on a hub with a store, and starting at a time with and without one. */
class StoreTest {
    private static final SubscribeOptions ALL = SubscribeOptions.of("*").withHold(Duration.ofHours(1));
    private static final Map<String, String> STORED = Map.of("logSize", "256KiB", "store", "sim");

    private final World world = new World(1);

    @Test
    void eventsThatAPowerCutTookBackAreAGapAndTheirPositionsNameNoOthers() {
        Seeds.run("power", 8, seed -> {
            var own = new World(seed);
            var hub = new SimHub(own, Map.of("store", "sim", "sync", "1h"));
            hub.store.losesPower = true;
            Bus bus = new SimSession(own, hub, Map.of()).bus;
            publish(own, bus, 0, 50, 1000);
            String cursor = last(take(own, bus, ALL.fromStart(), 50)).cursor();

            hub.crash();
            own.runFor(Duration.ofSeconds(5));
            publish(own, bus, 100, 200, 1000);

            List<Delivery> resumed = take(own, bus, ALL.after(cursor), 100);
            boolean lostAny = take(own, bus, ALL.fromStart(), 50).stream().anyMatch(StoreTest::isAfterTheCut);
            assertThat(resumed.get(0) instanceof Gap).isEqualTo(lostAny);
            assertThat(tagOf(resumed.get(lostAny ? 1 : 0))).isEqualTo("a/100");
        });
    }

    @Test
    void anEventThatWasRefusedBeforeAKillIsRefusedAfterItWhateverTheRulesAre() {
        var hub = new SimHub(world, STORED);
        var client = new SimSession(world, hub, Map.of());
        publish(world, client.bus, 0, 1, 10);
        hub.replaceRules(List.of(Rule.publish("*", "b/*")));

        CompletableFuture<Void> refused = client.bus.publishWithReceipt("a/1", Payload.wrap(new byte[10]));
        CompletableFuture<Void> accepted = client.bus.publishWithReceipt("b/2", Payload.wrap(new byte[10]));
        world.runUntil("it has sent both", () -> client.queue.sent() == 3);
        client.writer.stalledUntil = world.now + Duration.ofSeconds(2).toNanos();
        world.runFor(Duration.ofSeconds(1));
        world.links.forEach(SimLink::cut);
        hub.crash();
        world.runUntil("it has its outcomes", accepted::isDone);

        assertThatThrownBy(refused::join).hasMessageContaining("denied");
        assertThat(take(world, client.bus, ALL.fromStart(), 2))
                .map(StoreTest::tagOf)
                .containsExactly("a/0", "b/2");
    }

    @Test
    void aReleaseClientReadsEventsWithHeadersFromDisk() {
        var hub = new SimHub(world, STORED);
        Bus bus = new SimSession(world, hub, Map.of()).bus;
        for (int n = 0; n < 300; n++) {
            Map<String, String> headers = n % 3 == 0 ? Map.of() : Map.of("h", "v".repeat(world.skewed(4000)));
            CompletableFuture<Void> receipt =
                    bus.publishWithReceipt("a/" + n, Payload.wrap(new byte[world.skewed(60_000)]), headers);
            world.runUntil("it is accepted", receipt::isDone);
        }

        Bus old = Release.client(world, hub, Map.of("window", "8KiB")).bus;
        List<Event> stripped = take(world, old, ALL.fromStart(), 300).stream()
                .map(Event.class::cast)
                .toList();

        assertThat(stripped).map(Event::headers).containsOnly(Map.of());
        assertThat(stripped)
                .map(event -> List.of(event.tag(), event.payload(), event.cursor()))
                .isEqualTo(take(world, bus, ALL.fromStart(), 300).stream()
                        .map(Event.class::cast)
                        .map(event -> List.of(event.tag(), event.payload(), event.cursor()))
                        .toList());
    }

    @Test
    void aFileThatCannotBeOpenedForAMomentCostsAReplayNothing() {
        var hub = new SimHub(world, STORED);
        Bus bus = new SimSession(world, hub, Map.of()).bus;
        publish(world, bus, 0, 1000, 1000);
        world.runFor(Duration.ofSeconds(1));

        hub.store.disk.failAfter(0);

        assertThat(take(world, bus, ALL.fromStart(), 1000))
                .map(StoreTest::tagOf)
                .isEqualTo(tags(0, 1000));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSubscriptionStartsAtTheFirstEventOfATime(boolean stored) {
        var hub = new SimHub(world, stored ? STORED : Map.of("logSize", "2MiB"));
        Bus bus = new SimSession(world, hub, Map.of()).bus;
        for (int n = 0; n < 1000; n += 50) {
            publish(world, bus, n, n + 50, 1000);
            world.runFor(Duration.ofMillis(3));
        }
        List<Event> all = take(world, bus, ALL.fromStart(), 1000).stream()
                .map(Event.class::cast)
                .toList();

        for (int n = 0; n < 1000; n += 37) {
            Instant time = all.get(n).time();
            Event first = all.stream()
                    .filter(event -> event.time().equals(time))
                    .findFirst()
                    .orElseThrow();
            assertThat(take(world, bus, ALL.since(time), 1))
                    .map(StoreTest::tagOf)
                    .containsExactly(first.tag());
        }
        assertThat(take(world, bus, ALL.since(Instant.MIN), 1))
                .map(StoreTest::tagOf)
                .containsExactly("a/0");
        CompletableFuture<Inbox> future = bus.inboxAsync(ALL.since(Instant.MAX));
        world.runUntil("it is live", future::isDone);
        publish(world, bus, 1000, 1001, 10);
        assertThat(take(world, future, 1)).map(StoreTest::tagOf).containsExactly("a/1000");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTimeWhoseEventsAreGoneGivesAGap(boolean stored) {
        var hub = new SimHub(
                world,
                stored
                        ? Map.of("logSize", "256KiB", "store", "sim", "storeSize", "512KiB")
                        : Map.of("logSize", "256KiB"));
        Bus bus = new SimSession(world, hub, Map.of()).bus;
        publish(world, bus, 0, 1000, 1000);

        List<Delivery> got = take(world, bus, ALL.since(Instant.EPOCH), 2);

        assertThat(((Gap) got.get(0)).cause()).isEqualTo(Gap.Cause.CURSOR_TOO_OLD);
        assertThat(tagOf(got.get(1)))
                .isEqualTo(tagOf(take(world, bus, ALL.fromStart(), 1).get(0)));
    }

    @Test
    void aReleaseHubRefusesToStartAtATimeByName() {
        Bus bus = Release.clientOfOldHub(world, new SimHub(world, Map.of())).bus;

        CompletableFuture<Inbox> inbox = bus.inboxAsync(ALL.since(Instant.EPOCH));
        world.runUntil("it is refused", inbox::isDone);

        assertThatThrownBy(inbox::join).hasMessageContaining("does not support starting at a time; upgrade the hub");
    }

    private static void publish(World world, Bus bus, int from, int to, int size) {
        for (int n = from; n < to; n++) {
            CompletableFuture<Void> receipt = bus.publishWithReceipt("a/" + n, Payload.wrap(new byte[size]));
            if (n % 10 == 9 || n == to - 1) {
                world.runUntil("they are accepted", receipt::isDone);
                receipt.join();
            }
        }
    }

    private static List<Delivery> take(World world, Bus bus, SubscribeOptions options, int count) {
        return take(world, bus.inboxAsync(options), count);
    }

    private static List<Delivery> take(World world, CompletableFuture<Inbox> inbox, int count) {
        List<Delivery> got = new ArrayList<>();
        world.runUntil(count + " deliveries have come", () -> {
            Delivery next = SimSession.poll(inbox);
            return next != null && got.add(next) && got.size() == count;
        });
        inbox.join().close();
        return got;
    }

    private static List<String> tags(int from, int to) {
        return IntStream.range(from, to).mapToObj(n -> "a/" + n).toList();
    }

    private static boolean isAfterTheCut(Delivery delivery) {
        return Integer.parseInt(tagOf(delivery).substring(2)) >= 100;
    }

    private static Event last(List<Delivery> deliveries) {
        return (Event) deliveries.get(deliveries.size() - 1);
    }

    private static String tagOf(Delivery delivery) {
        return ((Event) delivery).tag();
    }
}
