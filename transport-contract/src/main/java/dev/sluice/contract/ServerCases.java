package dev.sluice.contract;

import static dev.sluice.contract.Await.PATIENCE;
import static dev.sluice.contract.Payloads.numberOf;
import static dev.sluice.contract.Payloads.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Servers share requests, come and go, and never run one twice. */
interface ServerCases {
    @Test
    default void serversShareTheLoadAndEachRequestRunsOnce(Rig rig) {
        rig.hub();
        Queue<Long> run = new ConcurrentLinkedQueue<>();
        for (long server : List.of(0L, 1L, 2L)) {
            rig.bus().serve("work/*", request -> {
                run.add(numberOf(request));
                return numbered(server);
            });
        }
        Bus bus = rig.bus();
        List<Long> numbers = LongStream.range(0, 90).boxed().toList();

        List<Long> servers = numbers.stream()
                .map(n -> numberOf(bus.request("work/" + n, numbered(n), PATIENCE)))
                .toList();

        assertThat(servers).containsOnly(0L, 1L, 2L);
        assertThat(run).containsExactlyElementsOf(numbers);
    }

    @Test
    default void aRequestThatSeveralPatternsMatchRunsOnce(Rig rig) {
        rig.hub();
        var runs = new AtomicInteger();
        List<Bus> servers = List.of(rig.bus(), rig.bus(), rig.bus());
        servers.get(0).serve("work/*", request -> numbered(runs.incrementAndGet()));
        servers.get(1).serve("*/web1", request -> numbered(runs.incrementAndGet()));
        servers.get(2).serve("work/web1", request -> numbered(runs.incrementAndGet()));
        Bus bus = rig.bus();

        for (int i = 0; i < 20; i++) {
            bus.request("work/web1", numbered(i), PATIENCE);
        }
        servers.forEach(Bus::close);

        assertThat(runs).hasValue(20);
    }

    @Test
    default void aClosedServerFinishesWhatItBeganAndTakesNoMore(Rig rig) {
        rig.hub();
        Gate gate = rig.gate();
        Subscription server = rig.bus().serve("slow", request -> {
            gate.pass();
            return request.payload();
        });
        Bus bus = rig.bus();
        var begun = bus.requestAsync("slow", numbered(1), PATIENCE);
        gate.awaitArrival();

        server.close();

        Expect.failure(Reason.NO_SERVER, () -> bus.request("slow", numbered(2), PATIENCE));
        gate.open();
        assertThat(numberOf(Await.result(begun))).isEqualTo(1);
    }

    @Test
    default void closeAndWaitReturnsWhenTheRunningResponderHas(Rig rig) {
        rig.hub();
        Gate gate = rig.gate();
        Subscription server = rig.bus().serve("slow", request -> {
            gate.pass();
            return request.payload();
        });
        var begun = rig.bus().requestAsync("slow", numbered(1), PATIENCE);
        gate.awaitArrival();

        Expect.failure(Reason.TIMEOUT, () -> server.closeAndWait(Duration.ofMillis(1)));
        gate.open();
        server.closeAndWait(PATIENCE);

        assertThat(numberOf(Await.result(begun))).isEqualTo(1);
    }

    @Test
    default void aClosingBusStillSendsTheReplyOfARunningResponder(Rig rig) {
        rig.hub();
        Gate gate = rig.gate();
        Bus server = rig.bus("closeTimeout=30s");
        server.serve("slow", request -> {
            gate.pass();
            return Payloads.sized(7, 900_000);
        });
        var reply = rig.bus().requestAsync("slow", numbered(0), PATIENCE);
        gate.awaitArrival();

        Blocked closing = Blocked.in(rig, server::close);
        gate.open();

        assertThat(numberOf(Await.result(reply))).isEqualTo(7);
        Await.result(closing.outcome());
    }

    @Test
    default void aServerThatLeavesWithoutReplyingIsANamedErrorAndNoOtherRunsTheRequest(Rig rig) {
        rig.hub();
        var begun = new CompletableFuture<Boolean>();
        var released = new CompletableFuture<Boolean>();
        rig.closeLater(() -> released.complete(true));
        Bus dying = rig.bus("closeTimeout=50ms");
        dying.serve("job", request -> {
            begun.complete(true);
            // Unlike a gate, this outlasts the close's interrupt.
            released.join();
            return request.payload();
        });
        Bus bus = rig.bus();
        var reply = bus.requestAsync("job", numbered(0), Duration.ofHours(1));
        Await.result(begun);
        var runs = new AtomicInteger();
        rig.bus().serve("job", request -> numbered(runs.incrementAndGet()));

        Expect.failure(Reason.TIMEOUT, dying::close);

        Expect.failure(Reason.OUTCOME_UNKNOWN, () -> Await.result(reply));
        assertThat(numberOf(bus.request("job", numbered(1), PATIENCE))).isEqualTo(1);
    }

    @Test
    default void afterTheHubsRestartAServerServesAgainAndNothingIsSentAgain(Rig rig) {
        Hub hub = rig.hub();
        Gate gate = rig.gate();
        var runs = new AtomicInteger();
        Bus server = rig.bus();
        server.serve("slow", request -> {
            runs.incrementAndGet();
            gate.pass();
            return request.payload();
        });
        server.serve("ping", Event::payload);
        Bus bus = rig.bus();
        var reply = bus.requestAsync("slow", numbered(0), Duration.ofHours(1));
        gate.awaitArrival();

        hub.close();
        Expect.failure(Reason.OUTCOME_UNKNOWN, () -> Await.result(reply));
        rig.hub();
        gate.open();

        Await.until("the server is back", () -> answers(bus, "ping"));
        server.close();
        assertThat(runs).hasValue(1);
    }

    @Test
    default void aServerThatCameBeforeItsHubServesOnceThatIsThere(Rig rig) {
        Bus bus = rig.bus("lazy=true");
        var server = bus.serveAsync("ping", Event::payload);

        rig.hub();

        Await.result(server);
        assertThat(numberOf(bus.request("ping", numbered(4), PATIENCE))).isEqualTo(4);
    }

    private static boolean answers(Bus bus, String tag) {
        try {
            return numberOf(bus.request(tag, numbered(1), PATIENCE)) == 1;
        } catch (SluiceException e) {
            assertThat(e.reason()).isEqualTo(Reason.NO_SERVER);
            return false;
        }
    }
}
