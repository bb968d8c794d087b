package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.SubscribeOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing drains, wakes blocked callers and reports what it could not do. */
interface CloseCases {
    @Test
    default void closingABusLetsARunningHandlerFinishAndPublish(Rig rig) {
        Hub hub = rig.hub();
        Inbox results = rig.bus().inbox("result");
        Bus bus = rig.bus("closeTimeout=1h");
        Gate gate = rig.gate();
        bus.subscribe("job", event -> {
            gate.pass();
            bus.publish("result", event.payload());
        });
        Inbox idle = bus.inbox("idle");
        Floods.send(bus, "job", 5, 40);
        gate.awaitArrival();

        Blocked closing = Blocked.in(rig, bus::close);
        Expect.failure(Reason.CLOSED, () -> idle.poll(Await.PATIENCE));
        gate.open();

        Await.result(closing.outcome());
        assertThat(Payloads.numberOf(Await.event(results))).isZero();
        assertThat(hub.status().traffic().events())
                .as("five jobs and one result")
                .isEqualTo(6);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    default void closingWithNoHubReportsWhatWasUnconfirmed(boolean hadOne, Rig rig) {
        Bus bus = hadOne ? orphan(rig) : rig.bus("lazy=true", "closeTimeout=50ms");
        IntStream.range(0, 137).forEach(i -> bus.publish("a", Payloads.numbered(i)));

        assertThatThrownBy(() -> Await.result(rig.run(bus::close)))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("137");

        bus.close();
    }

    @Test
    default void closingWithNoHubAndNothingQueuedDoesNotWait(Rig rig) {
        Bus bus = rig.bus("lazy=true", "closeTimeout=1h");
        CompletableFuture<Inbox> pending = bus.inboxAsync(SubscribeOptions.of("*"));

        Await.result(rig.run(bus::close));

        Expect.failure(Reason.CLOSED, () -> Await.result(pending));
    }

    @Test
    default void closingWakesBlockedCallersAndFailsReceipts(Rig rig) {
        Bus bus = rig.bus("lazy=true", "queueSize=1MiB", "publishTimeout=1h", "connectTimeout=1h", "closeTimeout=50ms");
        CompletableFuture<Void> receipt = bus.publishWithReceipt("a", Payloads.numbered(0));
        Floods.fill(bus, "a");
        List<Blocked> callers = List.of(
                Blocked.in(rig, () -> bus.publish("a", Payloads.sized(0, Floods.EVENT_SIZE))),
                Blocked.in(rig, bus::flush),
                Blocked.in(rig, () -> bus.inbox("*")));

        assertThrows(SluiceException.class, bus::close);

        callers.forEach(caller -> caller.expectFailure(Reason.CLOSED));
        assertThrows(SluiceException.class, () -> Await.result(receipt));
    }

    @Test
    default void aBusClosesTwiceAndThenRefusesEveryCall(Rig rig) {
        Hub hub = rig.hub();
        Bus bus = rig.bus();
        bus.inbox("*");

        bus.close();
        bus.close();

        Expect.failure(Reason.CLOSED, () -> bus.publish("a", Map.of()));
        Expect.failure(Reason.CLOSED, () -> bus.tryPublish("a", Payloads.numbered(0)));
        Expect.failure(Reason.CLOSED, () -> bus.inbox("*"));
        Expect.failure(Reason.CLOSED, bus::status);
        Await.until("the hub sees it leave", () -> hub.status().clients().isEmpty());
    }

    @Test
    default void aHandlerClosesItsOwnBusWithoutWaitingForItself(Rig rig) {
        Hub hub = rig.hub();
        Bus bus = rig.bus("closeTimeout=1h");
        var closed = new CompletableFuture<Boolean>();
        bus.subscribe("stop", event -> {
            bus.publish("bye", Map.of());
            bus.close();
            closed.complete(Thread.currentThread().isInterrupted());
        });

        rig.bus().publish("stop", Map.of());

        assertThat(Await.result(closed)).as("the handler's interrupt flag").isFalse();
        assertThat(hub.status().traffic().events()).isEqualTo(2);
    }

    private static Bus orphan(Rig rig) {
        var cut = new CompletableFuture<State>();
        Options options = rig.clientOptions("closeTimeout=50ms").withListener((state, cause) -> {
            if (state == State.DISCONNECTED) {
                cut.complete(state);
            }
        });
        Hub hub = rig.hub();
        Bus bus = rig.connect(rig.address(), options);
        hub.close();
        Await.result(cut);
        return bus;
    }
}
