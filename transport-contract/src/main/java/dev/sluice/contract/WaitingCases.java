package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Inbox;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A caller chooses how long to wait: not at all for room in the queue, or until a closed subscription's handler returns. */
interface WaitingCases {
    @Test
    default void aReceiptWithNoTimeToWaitIsRefusedByAFullQueueAndTakenOnceThereIsRoom(Rig rig) {
        Bus bus = rig.bus("lazy=true", "queueSize=64KiB", "publishTimeout=1h");
        assertThat(bus.supports(Capability.RECEIPT_TIMEOUT)).isTrue();
        CompletableFuture<Void> early = bus.publishWithReceipt("early", Payloads.numbered(0), Duration.ZERO);
        Floods.fill(bus, "fill");

        Expect.failure(
                Reason.QUEUE_FULL,
                () -> bus.publishWithReceipt("no", Payloads.sized(0, Floods.EVENT_SIZE), Duration.ZERO));

        rig.hub();
        Await.result(early);
        bus.flush();
        Await.result(bus.publishWithReceipt("yes", Payloads.numbered(1), Map.of(), Duration.ZERO));
        Inbox answers = bus.inbox(SubscribeOptions.of("no", "yes").fromStart());
        assertThat(Await.event(answers).tag()).isEqualTo("yes");
    }

    @Test
    default void closeAndWaitReturnsAfterItsOwnHandlerWithTheCursorPastItsEvent(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        assertThat(bus.supports(Capability.CLOSE_AND_WAIT)).isTrue();
        Inbox answers = bus.inbox("answer");
        Gate gate = rig.gate();
        Gate neighbour = rig.gate();
        var got = new Recorder(event -> {
            gate.pass();
            bus.publish("answer", event.payload());
        });
        Subscription subscription = bus.subscribe("a", got);
        bus.subscribe("a", event -> neighbour.pass());
        Floods.send(bus, "a", 3, 100);
        gate.awaitArrival();
        neighbour.awaitArrival();

        Blocked closing = Blocked.in(rig, () -> subscription.closeAndWait(Await.PATIENCE));
        assertThat(Expect.failure(Reason.TIMEOUT, () -> subscription.closeAndWait(Duration.ZERO)))
                .hasMessageContaining("the handler of \"a\"");
        assertThat(closing.outcome()).isNotDone();
        gate.open();
        Await.result(closing.outcome());

        Expect.inOrder(got.events(), 1);
        assertThat(Payloads.numberOf(Await.event(answers))).isZero();
        Inbox rest = bus.inbox(SubscribeOptions.of("a").after(subscription.cursor()));
        assertThat(Payloads.numberOf(Await.event(rest))).isEqualTo(1);
    }

    @Test
    default void closeAndWaitCanBeInterrupted(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Gate gate = rig.gate();
        Subscription subscription = bus.subscribe("a", event -> gate.pass());
        bus.publish("a", Payloads.numbered(0));
        gate.awaitArrival();
        Blocked closing = Blocked.in(rig, () -> subscription.closeAndWait(Duration.ofHours(1)));

        closing.thread().interrupt();

        closing.expectFailure(Reason.INTERRUPTED);
    }

    @Test
    default void aHandlerDoesNotWaitForItself(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        var own = new CompletableFuture<Subscription>();
        var closed = new CompletableFuture<Boolean>();
        own.complete(bus.subscribe("a", event -> {
            own.get().closeAndWait(Duration.ofHours(1));
            closed.complete(true);
        }));

        bus.publish("a", Payloads.numbered(0));

        assertThat(Await.result(closed)).isTrue();
    }
}
