package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import dev.sluice.consumer.ConsumerState;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A consumer republishes and flushes what its own client floods, while that client's reader loop is often left waiting. */
class RepublishTest {
    private static final int LOG_SIZE = 256 << 10;
    private static final int EVENTS = 400;

    private static final long MILLISECOND = 1_000_000;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void theFloodNeverFillsTheLogAheadOfTheConsumer(int seed) {
        var world = new World(seed * 0x9E3779B97F4A7C15L);
        var hub = new SimHub(world, LOG_SIZE);
        Payload payload = Payload.wrap(new byte[Math.min(LOG_SIZE / 16, hub.config.maxEventSize())]);
        var client = new SimSession(world, hub, Map.of("name", "relay"));
        SimLoop reader = client.reader;
        var inbox = client.bus.inboxAsync(SubscribeOptions.of("in").withHold(Follower.FOR_EVER));
        ConsumerState relay = ConsumerState.ofPoller();

        int flooded = 0;
        int republished = 0;
        CompletableFuture<Void> flushed = CompletableFuture.completedFuture(null);
        Delivery inHand = null;
        for (int step = 0; step < 2_000_000 && republished < EVENTS; step++) {
            if (inbox.isDone() && flooded < EVENTS && client.bus.tryPublish("in", payload)) {
                flooded++;
            }
            if (inbox.isDone() && inHand == null && flushed.isDone()) {
                inHand = SimSession.as(relay, () -> inbox.join().poll(Duration.ZERO));
            }
            if (inHand instanceof Event event) {
                flushed = SimSession.as(
                        relay, () -> client.bus.publishWithReceipt("out", event.payload(), Duration.ZERO));
                inHand = null;
                republished++;
            }
            if (world.now >= reader.stalledUntil && world.chance(50)) {
                reader.stalledUntil = world.now + 200 * MILLISECOND;
            }
            world.step();
            world.pass(MILLISECOND / 10);
        }

        assertThat(republished).isEqualTo(EVENTS);
    }
}
