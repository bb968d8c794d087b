package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Payload;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What an operator is told of a subscription that stays stuck, in simulated time. */
class LagTest {
    private static final long MILLISECOND = 1_000_000;

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final PrintStream stderr = System.err;
    private final World world = new World(1);
    private final SimHub hub = new SimHub(world, 256 << 10, Runnable::run);

    @BeforeEach
    void tapTheLog() {
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
    }

    @AfterEach
    void restore() {
        System.setErr(stderr);
    }

    @Test
    void theLogSaysOnceThatPublishersAreWaitingAndOnceThatItHasCaughtUp() {
        var client = new SimSession(world, hub, Map.of("name", "auditor"));
        var inbox = client.bus.inboxAsync(SubscribeOptions.of("in").withHold(Duration.ofHours(1)));
        run(100, () -> {});

        run(4_000, () -> {
            if (client.queue.end() < 200) {
                publish(client);
            }
        });
        assertThat(lines()).isEmpty();
        run(60_000, () -> {});
        assertThat(lines()).singleElement().asString().contains("fallen behind", "auditor", "waited 5s", "hold of 1h");

        run(2_000, () -> SimSession.poll(inbox));
        assertThat(lines()).hasSize(2).last().asString().contains("caught up", "auditor");
    }

    @Test
    void aSuspendedSubscriberLagsByMoreThanTheLogReaches() {
        world.pass(MILLISECOND);
        var suspended = new SimSession(world, hub, Map.of("name", "suspended"));
        var inbox = suspended.bus.inboxAsync(SubscribeOptions.of("in").withHold(Duration.ZERO));
        var publisher = new SimSession(world, hub, Map.of("name", "publisher"));
        run(100, () -> {});

        suspended.reader.stalledUntil = world.now + 3_000 * MILLISECOND;
        run(2_000, () -> publish(publisher));

        Status status = status();
        assertThat(status.log().reach()).isLessThan(Duration.ofSeconds(1));
        assertThat(feedIn(status).oldestAge()).isGreaterThan(Duration.ofMillis(1_900));
        run(3_000, () -> SimSession.poll(inbox));
        assertThat(feedIn(status()).oldestAge()).as("after it has caught up").isZero();
    }

    private Status status() {
        CompletableFuture<Status> status = hub.status();
        run(1, () -> {});
        return status.join();
    }

    private static Status.Feed feedIn(Status status) {
        return status.clients().stream()
                .flatMap(client -> client.subscriptions().stream())
                .findFirst()
                .orElseThrow();
    }

    private static void publish(SimSession client) {
        client.bus.tryPublish("in", Payload.wrap(new byte[1000]));
        client.session.onAwaited();
    }

    private void run(int millis, Runnable eachMillisecond) {
        for (int i = 0; i < millis; i++) {
            eachMillisecond.run();
            while (world.step()) {
                hub.record();
            }
            world.pass(MILLISECOND);
        }
    }

    private List<String> lines() {
        return log.toString(StandardCharsets.UTF_8).lines().toList();
    }
}
