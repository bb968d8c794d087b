package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.contract.Await;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Rig;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What the engine's client does with work that cannot be finished. */
class BacklogTest implements UnixUnderTest {
    private static final Payload EMPTY = Payload.of(Map.of());

    @Test
    void overlappingClosesBothReportWhatWasUnconfirmed(Rig rig) {
        Bus bus = rig.bus("lazy=true", "closeTimeout=1h");
        bus.publish("a", EMPTY);
        var first = new CompletableFuture<Thread>();
        var second = new CompletableFuture<Thread>();
        Future<Boolean> firstClose = closeAndWait(rig, bus, first);
        Future<Boolean> secondClose = closeAndWait(rig, bus, second);

        Await.result(first).interrupt();

        assertThatThrownBy(() -> Await.result(firstClose)).hasMessageContaining("1 event");
        assertThatThrownBy(() -> Await.result(secondClose)).hasMessageContaining("1 event");
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // Only the continuations' pace matters.
    void receiptsWhoseContinuationsAreStuckStopThePublisher(Rig rig) {
        Bus bus = rig.bus("lazy=true", "publishTimeout=0", "queueSize=64MiB");
        Gate gate = rig.gate();
        for (int i = 0; i < 70_000; i++) {
            bus.publishWithReceipt("a", EMPTY).thenRun(() -> passQuietly(gate));
        }
        rig.hub();
        bus.flush(Await.PATIENCE);

        assertThatThrownBy(() -> bus.publishWithReceipt("a", EMPTY))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("continuations");

        gate.open();
        assertThat(bus.tryPublish("a", EMPTY)).isTrue();
        bus.flush(Await.PATIENCE);
    }

    private static Future<Boolean> closeAndWait(Rig rig, Bus bus, CompletableFuture<Thread> closer) {
        Future<Boolean> outcome = rig.run(() -> {
            closer.complete(Thread.currentThread());
            bus.close();
        });
        Thread thread = Await.result(closer);
        Await.until("the close waits", () -> thread.getState() == Thread.State.TIMED_WAITING);
        return outcome;
    }

    private static void passQuietly(Gate gate) {
        try {
            gate.pass();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
