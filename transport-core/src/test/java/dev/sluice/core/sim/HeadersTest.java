package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Headers between versions, on connections that split and cut. */
class HeadersTest {
    private static final int EVENTS = 400;

    @Test
    void aReleaseClientGetsTheSameEventsAndCursorsWithoutHeaders() {
        Seeds.run("headers", 6, seed -> {
            var world = new World(seed);
            var hub = new SimHub(world, Map.of("logSize", "256KiB"));
            Map<String, String> settings = Map.of("window", "" + world.skewed(100_000), "hold", "1h");
            List<Delivery> old = follow(world, Release.client(world, hub, settings));
            List<Delivery> current = follow(world, new SimSession(world, hub, settings));
            Bus bus = new SimSession(world, hub, Map.of()).bus;
            List<Map<String, String>> sent = new ArrayList<>();

            while (old.size() < EVENTS || current.size() < EVENTS) {
                if (sent.size() < EVENTS && world.chance(3)) {
                    sent.add(world.chance(2) ? Map.of() : Map.of("h", "v".repeat(world.skewed(4000))));
                    bus.publish(
                            "a/" + sent.size(),
                            Payload.wrap(new byte[world.skewed(10_000) - 1]),
                            sent.get(sent.size() - 1));
                }
                if (world.chance(1000) && !world.links.isEmpty()) {
                    world.pick(world.links).cut();
                }
                world.advance();
                assertThat(world.now).isLessThan(10 * World.PATIENCE_NANOS);
            }

            assertThat(current).map(event -> ((Event) event).headers()).isEqualTo(sent);
            assertThat(old).map(event -> ((Event) event).headers()).containsOnly(Map.of());
            assertThat(old)
                    .map(HeadersTest::allButHeaders)
                    .isEqualTo(current.stream().map(HeadersTest::allButHeaders).toList());
        });
    }

    @Test
    void aReleaseHubIsSentNoHeadersAndTheOtherEventsGoOn() {
        var world = new World(1);
        var hub = new SimHub(world, Map.of());
        List<Delivery> got = follow(world, new SimSession(world, hub, Map.of()));
        Bus bus = Release.clientOfOldHub(world, hub).bus;
        Payload payload = Payload.of(Map.of());

        bus.publish("before", payload);
        List<CompletableFuture<Void>> queued = List.of(
                bus.publishWithReceipt("a", payload, Map.of("h", "1")),
                bus.publishWithReceipt("a", payload, Map.of("h", "2")));
        CompletableFuture<Void> after = bus.publishWithReceipt("after", payload);
        world.runUntil("the others are through", () -> after.isDone() && got.size() == 2);

        assertThat(after).isCompleted();
        assertThat(got).map(event -> ((Event) event).tag()).containsExactly("before", "after");
        queued.forEach(receipt ->
                assertThatThrownBy(receipt::join).hasMessageContaining("does not support headers; upgrade the hub"));
        assertThat(bus.supports(Capability.HEADERS)).isFalse();
        assertThatThrownBy(() -> bus.publish("a", payload, Map.of("h", "3")))
                .hasMessageContaining("does not support headers; upgrade the hub");
    }

    private static List<Object> allButHeaders(Delivery delivery) {
        var event = (Event) delivery;
        return List.of(event.tag(), event.payload(), event.sender(), event.time(), event.cursor());
    }

    private static List<Delivery> follow(World world, SimSession client) {
        CompletableFuture<Inbox> inbox = client.bus.inboxAsync(SubscribeOptions.of("*"));
        world.runUntil("it has subscribed", inbox::isDone);
        List<Delivery> got = new ArrayList<>();
        world.add(() -> {
            Delivery next = SimSession.poll(inbox);
            return next != null && got.add(next);
        });
        return got;
    }
}
