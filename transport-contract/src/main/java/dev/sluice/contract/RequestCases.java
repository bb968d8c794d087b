package dev.sluice.contract;

import static dev.sluice.contract.Await.PATIENCE;
import static dev.sluice.contract.Payloads.numberOf;
import static dev.sluice.contract.Payloads.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A request ends with its own reply or with a named error. */
interface RequestCases {
    @Test
    default void aRequestGetsItsReplyBlockingAndAsAFuture(Rig rig) {
        rig.hub();
        var seen = new CompletableFuture<Event>();
        rig.bus().serve("add/*", request -> {
            seen.complete(request);
            return numbered(numberOf(request) + 1);
        });
        Bus bus = rig.bus();

        Event reply = bus.request("add/one", numbered(1), PATIENCE);

        assertThat(bus.supports(Capability.REQUESTS)).isTrue();
        assertThat(numberOf(reply)).isEqualTo(2);
        assertThat(List.of(reply, Await.result(seen)))
                .allMatch(
                        event -> event.tag().equals("add/one") && event.cursor().isEmpty());
        assertThat(numberOf(Await.result(bus.requestAsync("add/two", numbered(5), PATIENCE))))
                .isEqualTo(6);
    }

    @Test
    default void withNoServerItFailsAtOnce(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        bus.serve("other/*", Event::payload);
        bus.inbox("*");

        var reply = bus.requestAsync("nobody", numbered(0), Duration.ofHours(1));

        assertThat(Expect.failure(Reason.NO_SERVER, () -> Await.result(reply))).hasMessageContaining("nobody");
    }

    @Test
    default void aServersExceptionReachesTheRequesterAndTheServerGoesOn(Rig rig) {
        rig.hub();
        var runs = new AtomicInteger();
        rig.bus().serve("disk", request -> {
            if (runs.getAndIncrement() == 0) {
                throw new IllegalStateException("the disk is full");
            }
            return request.payload();
        });
        Bus bus = rig.bus();

        assertThat(Expect.failure(Reason.SERVER_FAILED, () -> bus.request("disk", numbered(0), PATIENCE)))
                .hasMessageContainingAll("IllegalStateException", "the disk is full");
        assertThat(numberOf(bus.request("disk", numbered(1), PATIENCE))).isEqualTo(1);
        assertThat(runs).hasValue(2);
    }

    @Test
    default void aTimeoutEndsTheWaitAndTheLateReplyGoesToNobody(Rig rig) {
        rig.hub();
        Gate gate = rig.gate();
        rig.bus().serve("slow", request -> {
            gate.pass();
            return request.payload();
        });
        Bus bus = rig.bus();
        Duration brief = Duration.ofMillis(50);

        Expect.failure(Reason.TIMEOUT, () -> bus.request("slow", numbered(1), brief));
        Expect.failure(Reason.TIMEOUT, () -> Await.result(bus.requestAsync("slow", numbered(2), brief)));
        gate.open();

        assertThat(numberOf(bus.request("slow", numbered(3), PATIENCE))).isEqualTo(3);
    }

    @Test
    default void subscribersSeeNeitherRequestsNorRepliesAndServersSeeNoEvents(Rig rig) {
        rig.hub();
        Inbox everything = rig.bus().inbox("*");
        var runs = new AtomicInteger();
        rig.bus().serve("*", request -> numbered(runs.incrementAndGet()));
        Bus bus = rig.bus();

        bus.request("secret", numbered(0), PATIENCE);
        bus.publish("event", numbered(0));

        assertThat(Await.event(everything).tag()).isEqualTo("event");
        assertThat(numberOf(bus.request("secret", numbered(0), PATIENCE))).isEqualTo(2);
    }

    @Test
    default void eachOfManyRequestsGetsItsOwnReplyWhateverItsSize(Rig rig) {
        rig.hub();
        rig.bus().serve("echo", Event::payload);
        List<Bus> buses = List.of(rig.bus(), rig.bus());
        int[] sizes = {20, 8191, 8192, 8193, 32_000, Payloads.CHUNK + 1, 900_000};
        List<Payload> sent = IntStream.range(0, 70)
                .mapToObj(i -> Payloads.sized(i, sizes[i % sizes.length]))
                .toList();

        var replies = IntStream.range(0, sent.size())
                .mapToObj(i -> buses.get(i % 2).requestAsync("echo", sent.get(i), PATIENCE))
                .toList();

        assertThat(replies).map(reply -> Await.result(reply).payload()).isEqualTo(sent);
    }

    @Test
    default void aRequestOrAReplyOverTheLimitIsRefusedByName(Rig rig) {
        rig.hub();
        Payload huge = Payloads.sized(0, 16 * Payloads.DEFAULT_CAP);
        rig.bus().serve("size", request -> numberOf(request) == 0 ? huge : request.payload());
        Bus bus = rig.bus();

        Expect.failure(Reason.TOO_LARGE, () -> bus.request("size", huge, PATIENCE));
        Expect.failure(Reason.TOO_LARGE, () -> bus.request("size", numbered(0), PATIENCE));

        assertThat(numberOf(bus.request("size", numbered(1), PATIENCE))).isEqualTo(1);
    }

    @Test
    default void wrongArgumentsAreRefused(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();

        assertThatIllegalArgumentException().isThrownBy(() -> bus.request("", numbered(0), PATIENCE));
        assertThatIllegalArgumentException().isThrownBy(() -> bus.request("a", numbered(0), Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> bus.serve("", Event::payload));
    }

    @Test
    default void closingTheBusEndsItsWaitingRequests(Rig rig) {
        rig.hub();
        Gate gate = rig.gate();
        rig.bus().serve("slow", request -> {
            gate.pass();
            return request.payload();
        });
        Bus bus = rig.bus();
        var reply = bus.requestAsync("slow", numbered(0), Duration.ofHours(1));
        gate.awaitArrival();

        bus.close();

        Expect.failure(Reason.CLOSED, () -> Await.result(reply));
        Expect.failure(Reason.CLOSED, () -> bus.request("slow", numbered(1), PATIENCE));
    }
}
