package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.SubscribeOptions;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** With the queue full, every call made from user code that the bus runs finishes or throws a named error. */
interface CallbackCases {
    @Test
    default void noCallHangsInAHandler(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        Bus bus = rig.connect(rig.address(), impatient(rig));
        var outcome = new CompletableFuture<Boolean>();
        bus.subscribe("go", event -> callEverything(rig, hub, bus, outcome));

        bus.publish("go", Map.of());

        Await.result(outcome);
    }

    @Test
    default void noCallHangsInAListener(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        var bus = new CompletableFuture<Bus>();
        var outcome = new CompletableFuture<Boolean>();

        bus.complete(rig.connect(rig.address(), impatient(rig).withListener((state, cause) -> {
            if (state == State.CONNECTED) {
                callEverything(rig, hub, Await.result(bus), outcome);
            }
        })));

        Await.result(outcome);
    }

    @Test
    default void noCallHangsInAReceiptsContinuation(Rig rig) {
        inContinuationOf(rig, bus -> bus.publishWithReceipt("go", Payloads.numbered(0)));
    }

    @Test
    default void noCallHangsInASubscriptionsContinuation(Rig rig) {
        inContinuationOf(rig, bus -> bus.subscribeAsync(SubscribeOptions.of("go"), event -> {}));
    }

    private static void inContinuationOf(Rig rig, Function<Bus, CompletableFuture<?>> call) {
        // With no hub yet the future is not complete, so the continuation runs on a thread of the transport's choosing.
        Bus bus = rig.connect(rig.address(), impatient(rig).with("lazy", "true"));
        var hub = new CompletableFuture<Hub>();
        var outcome = new CompletableFuture<Boolean>();
        CompletableFuture<?> continued =
                call.apply(bus).thenRun(() -> callEverything(rig, Await.result(hub), bus, outcome));

        hub.complete(Floods.smallHub(rig));

        Await.result(continued);
        Await.result(outcome);
    }

    private static Options impatient(Rig rig) {
        return rig.clientOptions("queueSize=64KiB", "publishTimeout=20ms", "closeTimeout=20ms");
    }

    private static void callEverything(Rig rig, Hub hub, Bus bus, CompletableFuture<Boolean> outcome) {
        try {
            rig.bus("hold=1h").inbox("stuck");
            Payload payload = Payloads.sized(0, Floods.EVENT_SIZE);
            Await.until("the queue is full behind a paused hub", () -> {
                boolean paused = hub.status().traffic().paused();
                return Floods.fill(bus, "stuck") == 0 && paused;
            });

            finishesOrThrows(() -> bus.publish("stuck", payload), Reason.QUEUE_FULL);
            finishesOrThrows(bus::flush, Reason.TIMEOUT);
            bus.subscribe("other", event -> {});
            finishesOrThrows(bus::close, Reason.TIMEOUT, Reason.OUTCOME_UNKNOWN, Reason.CLOSED);

            Expect.failure(Reason.CLOSED, () -> bus.publish("stuck", payload));
            outcome.complete(true);
        } catch (RuntimeException | AssertionError e) {
            outcome.completeExceptionally(e);
        }
    }

    private static void finishesOrThrows(Runnable call, Reason... reasons) {
        try {
            call.run();
        } catch (SluiceException e) {
            assertThat(reasons).as("the reasons allowed for %s", e).contains(e.reason());
        }
    }
}
