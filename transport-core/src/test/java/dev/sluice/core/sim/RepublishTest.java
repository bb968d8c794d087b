package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import dev.sluice.core.client.Mailbox;
import dev.sluice.core.client.Outbox;
import dev.sluice.core.client.Republishing;
import dev.sluice.core.session.NativeSession;
import java.time.Duration;
import java.util.Map;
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
        Outbox outbox = client.outbox;
        NativeSession session = client.session;
        SimLoop reader = client.reader;
        var mailbox = new Mailbox(SubscribeOptions.of("in").withHold(Follower.FOR_EVER));
        session.subscribe(mailbox);

        int flooded = 0;
        int republished = 0;
        long flushed = 0;
        Delivery inHand = null;
        for (int step = 0; step < 1_000_000 && republished < EVENTS; step++) {
            if (mailbox.live().isDone() && flooded < EVENTS && outbox.offer("in", payload, false, null)) {
                flooded++;
            }
            inHand = (inHand != null || outbox.first() < flushed) ? inHand : mailbox.poll(Duration.ZERO);
            if (inHand != null) {
                Republishing.mark(mailbox);
                if (outbox.offer("out", ((Event) inHand).payload(), true, null)) {
                    inHand = null;
                    republished++;
                    flushed = outbox.end();
                }
            }
            if (world.chance(10)) {
                session.onAwaited();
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
