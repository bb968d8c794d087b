package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.core.wire.CallBody;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Role;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Requests beside old hubs, a pause, and peers that are stuck or wrong. */
class CallScenarioTest {
    private static final Duration DAY = Duration.ofDays(1);
    private static final Payload SMALL = Payload.of(Map.of("n", 1));

    private final World world = new World(1);
    private final SimHub hub = new SimHub(world, Map.of("logSize", "4MiB"));
    private final Bus bus = new SimSession(world, hub, Map.of()).bus;

    @Test
    void aReleaseHubRefusesEachCallByName() {
        Bus old = Release.clientOfOldHub(world, hub).bus;

        var request = old.requestAsync("a", SMALL, DAY);
        var server = old.serveAsync("a", Event::payload);
        var watch = old.watchPresenceAsync(clients -> {});

        assertFails(request, Reason.UNSUPPORTED, "does not support requests; upgrade the hub");
        assertFails(server, Reason.UNSUPPORTED, "does not support requests; upgrade the hub");
        assertFails(watch, Reason.UNSUPPORTED, "does not support presence; upgrade the hub");
        assertThat(List.of(Capability.REQUESTS, Capability.PRESENCE)).noneMatch(old::supports);
        assertThatThrownBy(() -> old.request("a", SMALL, DAY)).hasMessageContaining("upgrade the hub");
        await(old.publishWithReceipt("a", SMALL));
    }

    @Test
    void onlyTheChosenServerCanAnswer() {
        SimPeer chosen = server("chosen", "a");
        SimPeer other = server("other", "b");
        var reply = bus.requestAsync("a", SMALL, DAY);
        long id = awaitRequests(chosen, 1).get(0).id();

        // The requester's own id for the call is 1.
        Stream.of(id, 1L).forEach(wrong -> other.send(new CallFrames.Reply(wrong, null, CallBody.of(SMALL))));
        other.send(new CallFrames.Failure(CallFrames.FAILURE, id, new SluiceException(Reason.DENIED, "no")));
        world.runFor(Duration.ofSeconds(1));
        assertThat(reply).isNotDone();
        chosen.send(new CallFrames.Reply(id, null, CallBody.of(SMALL)));

        assertThat(await(reply).sender().claimedName()).isEqualTo("chosen");
        assertThat(Stream.of(CallFrames.REQUEST, CallFrames.REPLY).flatMap(type -> other.heard(type).stream()))
                .isEmpty();
    }

    @Test
    void aStuckServerIsPassedOverWhileAnotherIsIdle() {
        SimPeer stuck = server("stuck", "a");
        var first = bus.requestAsync("a", SMALL, DAY);
        awaitRequests(stuck, 1);
        await(new SimSession(world, hub, Map.of()).bus.serveAsync("a", Event::payload));

        for (int i = 0; i < 10; i++) {
            await(bus.requestAsync("a", SMALL, DAY));
        }

        assertThat(first).isNotDone();
    }

    @Test
    void aServerThatHasFlushedItsRepliesMayVanish() {
        for (int round = 0; round < 10; round++) {
            var server = new SimSession(world, hub, Map.of());
            var begun = new CompletableFuture<Boolean>();
            await(server.bus.serveAsync("a" + round, request -> {
                begun.complete(true);
                return Payload.wrap(new byte[300_000]);
            }));
            var reply = bus.requestAsync("a" + round, SMALL, DAY);
            await(begun);

            await(server.session.flushReplies());
            server.crash();

            assertThat(await(reply).payload().size()).isEqualTo(300_000);
        }
    }

    @Test
    void aPauseHoldsNoRequest() {
        var stuck = new SimPeer(world, hub, Role.PUB, "stuck");
        stuck.subscribe(Duration.ofHours(1), List.of("*"));
        stuck.awaitSubscribed();
        await(bus.serveAsync("a", Event::payload));
        Payload large = Payload.wrap(new byte[500_000]);
        bus.publish("flood", large);
        bus.publish("flood", large);
        bus.publish("flood", large);
        CompletableFuture<Void> held = bus.publishWithReceipt("flood", large);
        world.runFor(Duration.ofSeconds(1));

        assertThat(await(bus.requestAsync("a", large, DAY)).payload()).isEqualTo(large);
        assertThat(held).isNotDone();
    }

    @Test
    void aFullDiskHoldsNoRequest() {
        var stored = new SimHub(world, Map.of("logSize", "256KiB", "store", "sim"));
        Bus client = new SimSession(world, stored, Map.of()).bus;
        await(client.publishWithReceipt("a", SMALL));
        stored.store.disk.limitTo(stored.store.disk.used());
        CompletableFuture<Void> held = client.publishWithReceipt("a", SMALL);
        world.runFor(Duration.ofSeconds(5));

        await(client.serveAsync("a", Event::payload));

        assertThat(await(client.requestAsync("a", SMALL, DAY)).payload()).isEqualTo(SMALL);
        assertThat(held).isNotDone();
    }

    @Test
    void aClientOfTheFirstReleaseSeesNoRequestAndItsEventsGoOn() {
        Bus old = Release.client(world, hub, Map.of()).bus;
        CompletableFuture<Inbox> everything = old.inboxAsync(SubscribeOptions.of("*"));
        await(everything);
        await(bus.serveAsync("*", Event::payload));

        await(bus.requestAsync("request", SMALL, DAY));
        await(old.publishWithReceipt("event", SMALL));
        world.runFor(Duration.ofSeconds(1));

        assertThat(((Event) SimSession.poll(everything)).tag()).isEqualTo("event");
        assertThat(SimSession.poll(everything)).isNull();
    }

    @Test
    void requestsBeyondAServersLimitAreRefusedAndOtherServersGoOn() {
        SimPeer stuck = server("stuck", "a");
        for (int client = 0; client < 4; client++) {
            SimPeer requester = peer("requester" + client);
            IntStream.range(0, CallFrames.MAX_OPEN).forEach(n -> requester.send(request(2L * n + 1, "a", SMALL)));
        }
        world.runFor(Duration.ofSeconds(2));
        assertThat(stuck.heard(CallFrames.REQUEST)).hasSize(4096);
        await(bus.serveAsync("b", Event::payload));

        assertFails(bus.requestAsync("a", SMALL, DAY), Reason.LIMIT, "the limit is 4096; this one was not run");
        await(bus.requestAsync("b", SMALL, DAY));
    }

    @Test
    void largeRequestsThatStallGiveTheirRoomToThoseThatWait() {
        await(bus.serveAsync("a", Event::payload));
        Payload large = Payload.wrap(new byte[1 << 20]);
        SimPeer stalled = peer("stalled");
        IntStream.range(0, 4).forEach(n -> stalled.send(request(2L * n + 1, "a", large)));
        world.runUntil("it has room", () -> stalled.heard(CallFrames.CONTINUE).size() == 4);

        assertThat(await(bus.requestAsync("a", large, DAY)).payload()).isEqualTo(large);
        assertThat(stalled.heard(CallFrames.FAILURE))
                .map(body -> CallFrames.Failure.read(CallFrames.FAILURE, body).reason())
                .isNotEmpty()
                .allSatisfy(failure -> assertThat(failure).hasMessageContainingAll("stalled at", "was not run"));
    }

    @Test
    void aClientThatMayOnlyReadCanNeitherRequestNorBeChosen() {
        var reader = new SimPeer(world, hub, Role.PUB, "reader", new UUID(1, 1), Features.ALL);
        reader.send(new CallFrames.Serve(1, "a"));
        await(bus.serveAsync("b", Event::payload));

        reader.send(request(1, "b", SMALL));

        world.runUntil("it is refused", () -> !reader.heard(CallFrames.FAILURE).isEmpty());
        assertFails(bus.requestAsync("a", SMALL, DAY), Reason.NO_SERVER, "no server is there");
    }

    private SimPeer peer(String name) {
        var id = new UUID(world.random.nextLong(), 0);
        assertThat(new SimPeer(world, hub, Role.PULL, name, id, Features.ALL).isWelcome())
                .isTrue();
        return new SimPeer(world, hub, Role.PUB, name, id, Features.ALL);
    }

    private SimPeer server(String name, String pattern) {
        SimPeer peer = peer(name);
        peer.send(new CallFrames.Serve(1, pattern));
        world.runUntil("it serves", () -> !peer.heard(CallFrames.SERVING).isEmpty());
        return peer;
    }

    private List<CallFrames.Request> awaitRequests(SimPeer server, int count) {
        world.runUntil("it is asked", () -> server.heard(CallFrames.REQUEST).size() == count);
        return server.heard(CallFrames.REQUEST).stream()
                .map(CallFrames.Request::read)
                .toList();
    }

    private static CallFrames.Request request(long id, String tag, Payload payload) {
        return new CallFrames.Request(id, 0, false, null, tag, CallBody.of(payload));
    }

    private <T> T await(CompletableFuture<T> future) {
        world.runUntil("the call has ended", future::isDone);
        return future.join();
    }

    private void assertFails(CompletableFuture<?> future, Reason reason, String words) {
        assertThatThrownBy(() -> await(future))
                .cause()
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    }
}
