package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.Rule;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No client's requests keep the hub from the others. Each case shows that the others are served before the long job ends. */
class BusyClientTest {
    private static final Payload SMALL = Payload.wrap(new byte[4]);

    /** Each tag is tried on every one of these, in vain, and no literal text tells them apart. */
    private static final String[] COSTLY = IntStream.range(0, 14)
            .mapToObj(i -> "*[" + "~".repeat(1000 + i) + "]")
            .toArray(String[]::new);

    private final World world = new World(1);

    @Test
    void othersAreServedWhileAClientReplaysTheLogWithManyPatterns() {
        SimHub hub = new SimHub(world, Map.of("logSize", "4MiB"));
        SimSession other = client(hub, "other");
        publish(other, 20_000, i -> "job/" + i + "/ret/web");
        publish(other, 1, i -> "job/last/ret/db7");
        world.runUntil("they are all in the log", () -> other.queue.first() == other.queue.end());
        CompletableFuture<Inbox> pings = live(other, SubscribeOptions.of("ping"));
        String[] patterns =
                IntStream.range(0, 300).mapToObj(i -> "job/*/ret/db" + i).toArray(String[]::new);
        CompletableFuture<Inbox> replay =
                live(client(hub, "replayer"), SubscribeOptions.of(patterns).fromStart());

        hub.awaitStatus();
        publish(other, 1, i -> "ping");
        assertThat(next(pings)).isInstanceOf(Event.class);

        assertThat(SimSession.poll(replay)).isNull();
        assertThat(((Event) next(replay)).tag()).isEqualTo("job/last/ret/db7");
    }

    @Test
    void costlyPatternsSlowTheirOwnClientAloneAndStillGetTheirEvents() {
        SimHub hub = new SimHub(world, Map.of("logSize", "4MiB"));
        SimSession other = client(hub, "other");
        CompletableFuture<Inbox> last = live(other, SubscribeOptions.of("*~"));
        CompletableFuture<Inbox> costly =
                live(client(hub, "costly"), SubscribeOptions.of(COSTLY).withHold(Duration.ZERO));

        publish(other, 3_000, i -> i < 2_999 ? "job/" + i : "last~");

        assertThat(next(last)).isInstanceOf(Event.class);
        assertThat(SimSession.poll(costly)).isNull();
        assertThat(((Event) next(costly)).tag()).isEqualTo("last~");
    }

    @Test
    void aSubscriptionThatTheLogOvertakesBeforeItHasLookedGetsAGapAndGoesOn() {
        SimHub hub = new SimHub(world, Map.of("logSize", "256KiB"));
        SimSession other = client(hub, "other");
        CompletableFuture<Inbox> costly =
                live(client(hub, "costly"), SubscribeOptions.of(COSTLY).withHold(Duration.ZERO));

        publish(other, 20_000, i -> "job/" + i);
        assertThat(next(costly)).isEqualTo(new Gap(Gap.Cause.CURSOR_TOO_OLD, OptionalLong.empty()));
        world.runFor(Duration.ofSeconds(5));
        publish(other, 1, i -> "last~");

        assertThat(Stream.generate(() -> next(costly))
                        .filter(Event.class::isInstance)
                        .findFirst())
                .hasValueSatisfying(event -> assertThat(((Event) event).tag()).isEqualTo("last~"));
    }

    @Test
    void aClientCostsNothingForTagsThatItMayNotRead() {
        SimHub hub = new SimHub(world, Map.of("logSize", "256KiB"));
        hub.replaceRules(Rule.subscribe("*", "public/*"));
        SimSession other = client(hub, "other");
        CompletableFuture<Inbox> costly =
                live(client(hub, "costly"), SubscribeOptions.of(COSTLY).withHold(Duration.ZERO));

        publish(other, 20_000, i -> i < 19_999 ? "job/" + i : "public/~");

        assertThat(((Event) next(costly)).tag()).isEqualTo("public/~");
    }

    @Test
    void aDefaultHubTakesAFleetsEightyThousandSubscriptionsAndReportsThemWhileItServesOthers() {
        SimHub hub = new SimHub(world, Map.of());
        for (int client = 0; client < 8; client++) {
            var peer = new SimPeer(world, hub, Role.PUB, "agents" + client);
            for (int agent = 10_000 * client; agent < 10_000 * (client + 1); agent++) {
                peer.subscribe(Duration.ofSeconds(2), List.of("job/*/run/web" + agent));
            }
            assertThat(peer.awaitSubscribed()).isEqualTo(10_000);
        }
        SimSession other = client(hub, "other");
        CompletableFuture<Inbox> pings = live(other, SubscribeOptions.of("ping"));

        CompletableFuture<Status> status = hub.status();
        publish(other, 1, i -> "ping");
        next(pings);

        assertThat(status).isNotDone();
        world.runUntil("the status is whole", status::isDone);
        assertThat(status.join().clients())
                .flatMap(Status.Client::subscriptions)
                .hasSize(80_001);
    }

    @Test
    void aClientCannotQueueJobsFasterThanTheHubRunsThem() {
        SimHub hub = new SimHub(world, Map.of());
        var busy = new SimPeer(world, hub, Role.PUB, "busy");
        for (int i = 0; i < 200_000; i++) {
            busy.send(new Message.Bare(Wire.RESUMED));
        }
        busy.subscribe(Duration.ZERO, List.of("last"));
        busy.awaitSubscribed();

        CompletableFuture<Status> status = hub.status();
        for (int steps = 0; steps < 50; steps++) {
            world.advance();
        }

        assertThat(status).isDone();
    }

    @Test
    void aClientThatMissedTheAnswerWithItsGapIsToldAgain() {
        SimHub hub = new SimHub(world, Map.of("logSize", "256KiB"));
        publish(client(hub, "other"), 20_000, i -> "job");
        world.runFor(Duration.ofSeconds(1));
        var resume = new Requests.Subscribe(
                1, Requests.Start.RESUME, new Cursor(hub.epoch, 0), 0, 0, Duration.ZERO, List.of("none"));

        for (int attempt = 0; attempt < 2; attempt++) {
            var peer = new SimPeer(world, hub, Role.PUB, "late", new UUID(1, 1));
            peer.send(resume);
            world.runUntil("it is answered", () -> !peer.heard(Wire.SUBSCRIBED).isEmpty());
            assertThat(Replies.Subscribed.read(peer.heard(Wire.SUBSCRIBED).get(0))
                            .gap())
                    .isEqualTo(Gap.Cause.CURSOR_TOO_OLD);
            peer.crash();
        }
    }

    private SimSession client(SimHub hub, String name) {
        return new SimSession(world, hub, Map.of("name", name));
    }

    private CompletableFuture<Inbox> live(SimSession client, SubscribeOptions options) {
        CompletableFuture<Inbox> inbox = client.bus.inboxAsync(options);
        world.runUntil("it is live", inbox::isDone);
        return inbox;
    }

    private void publish(SimSession client, int events, IntFunction<String> tags) {
        for (int i = 0; i < events; i++) {
            String tag = tags.apply(i);
            world.runUntil("the queue has room", () -> client.bus.tryPublish(tag, SMALL));
        }
    }

    private Delivery next(CompletableFuture<Inbox> inbox) {
        var next = new AtomicReference<Delivery>();
        world.runUntil("something arrives", () -> next.updateAndGet(none -> SimSession.poll(inbox)) != null);
        return next.get();
    }
}
