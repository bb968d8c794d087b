package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Proxy;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Closing and interrupts. */
class ClosingTest implements UnixUnderTest {
    private static final int EVENTS = 2_000;

    @Test
    void aBusClosedWithTheInterruptFlagSetStillFlushes(Rig rig) {
        Hub hub = rig.hub();
        Bus bus = rig.bus("sndbuf=8KiB", "closeTimeout=30s");

        Await.result(rig.run(() -> {
            publishAll(bus);
            closeInterrupted(bus::close);
        }));

        assertThat(hub.status().traffic().events()).isEqualTo(EVENTS);
    }

    @Test
    void aHubClosedWithTheInterruptFlagSetStillDeliversItsLog(Rig rig) {
        Hub hub = rig.hub("closeTimeout=30s");
        Bus bus = rig.bus("window=8KiB");
        Inbox inbox = bus.inbox("a");
        publishAll(bus);
        bus.flush();

        Future<?> closing = rig.run(() -> closeInterrupted(hub::close));

        for (int number = 0; number < EVENTS; number++) {
            assertThat(Payloads.numberOf(Await.event(inbox))).isEqualTo(number);
        }
        Await.result(closing);
    }

    @Test
    void aCloseThatIsInterruptedSaysSo(Rig rig) {
        Bus bus = rig.bus("lazy=true", "closeTimeout=1h");
        bus.publish("a", Map.of());
        var closer = new CompletableFuture<Thread>();
        Future<?> closing = rig.run(() -> {
            closer.complete(Thread.currentThread());
            assertThatThrownBy(bus::close)
                    .hasMessageContainingAll("1 event", "never sent", "the close was interrupted");
            assertThat(Thread.interrupted()).as("the interrupt flag").isTrue();
        });
        Thread thread = Await.result(closer);
        Await.until("the close waits", () -> thread.getState() == Thread.State.TIMED_WAITING);

        thread.interrupt();

        Await.result(closing);
    }

    @Test
    void afterInterruptingAHandlerTheCloseStillWaitsForTheHubsAnswer(Rig rig) throws IOException {
        rig.hub();
        var proxy = new Proxy(rig, this);
        Bus bus = proxy.bus("closeTimeout=500ms");
        var entered = new CompletableFuture<Boolean>();
        bus.subscribe("work", event -> {
            entered.complete(true);
            new CountDownLatch(1).await();
        });
        bus.publish("work", Map.of());
        Await.result(entered);
        bus.flush();
        proxy.freeze();
        bus.publish("unanswered", Map.of());
        long start = System.nanoTime();

        assertThatThrownBy(bus::close).hasMessageContaining("1 event failed");

        assertThat(Duration.ofNanos(System.nanoTime() - start))
                .as("the wait, of which handlers get 400 ms")
                .isGreaterThanOrEqualTo(Duration.ofMillis(450));
    }

    private static void publishAll(Bus bus) {
        for (int number = 0; number < EVENTS; number++) {
            bus.publish("a", Payloads.sized(number, 1_000));
        }
    }

    private static void closeInterrupted(Runnable close) {
        Thread.currentThread().interrupt();
        close.run();
        assertThat(Thread.interrupted()).as("the interrupt flag").isTrue();
    }
}
