package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PacingTest {
    private static final long MILLISECOND = 1_000_000;

    private final World world = new World(1);
    private final SimHub hub = new SimHub(world, 256 << 10, Runnable::run);
    private final SimSession publisher = new SimSession(world, hub, Map.of("name", "publisher"));
    private final CompletableFuture<Inbox> inbox = new SimSession(world, hub, Map.of("name", "consumer"))
            .bus.inboxAsync(SubscribeOptions.of("in").withHold(Duration.ofHours(1)));

    /** No simulated time passes between the pause and the consumer's reports, so all of them fall into the hub's rest. */
    @Test
    void aPauseEndsWithTheRestInWhichItsConsumerCaughtUp() {
        world.runUntil("it is live", inbox::isDone);
        int events = 100;
        for (int i = 0; i < events; i++) {
            publisher.bus.publish("in", Payload.wrap(new byte[1000]));
        }

        int received = 0;
        for (int millis = 0; millis < 20; millis++) {
            for (boolean busy = true; busy; ) {
                busy = world.step();
                if (!busy && SimSession.poll(inbox) instanceof Event) {
                    received++;
                    busy = true;
                }
            }
            world.pass(MILLISECOND);
        }

        assertThat(received).isEqualTo(events);
    }
}
