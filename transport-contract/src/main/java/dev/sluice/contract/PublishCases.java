package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Receipts, flushing, a full queue and bad tags. */
interface PublishCases {
    @Test
    default void aReceiptOrAFlushMeansThatTheHubHasTheEvents(Rig rig) {
        Hub hub = rig.hub();
        Bus bus = rig.bus();

        for (int i = 1; i <= 20; i++) {
            Await.result(bus.publishWithReceipt("a", Payloads.numbered(i)));
            assertThat(hub.status().traffic().events()).isEqualTo(i);
        }
        Floods.send(bus, "a", 1000, 40);

        assertThat(hub.status().traffic().events()).isEqualTo(1020);
    }

    @Test
    default void neitherAFlushThatTimesOutNorACancelledReceiptWithdrawsAnEvent(Rig rig) {
        Bus bus = rig.bus("lazy=true");
        CompletableFuture<Void> cancelled = bus.publishWithReceipt("a", Payloads.numbered(0));
        CompletableFuture<Void> kept = bus.publishWithReceipt("a", Payloads.numbered(1));
        bus.publish("a", Payloads.numbered(2));

        assertThat(cancelled.cancel(true)).isTrue();
        Expect.failure(Reason.TIMEOUT, () -> bus.flush(Duration.ofMillis(10)));
        assertThat(kept).isNotDone();

        rig.hub();
        Await.result(kept);
        bus.flush();
        var received = new Recorder();
        bus.subscribe(SubscribeOptions.of("*").fromStart(), received);
        Expect.inOrder(received.awaitEvents(3), 3);
    }

    @Test
    default void aFullQueueRefusesEventsAndKeepsThoseThatItTook(Rig rig) {
        Bus bus = rig.bus("lazy=true", "queueSize=1MiB", "publishTimeout=10ms");
        int taken = Floods.fill(bus, "a");
        Payload refused = Payloads.sized(-1, Floods.EVENT_SIZE);

        assertThat(taken).isBetween(1, (1 << 20) / Floods.EVENT_SIZE + 1);
        assertThat(Expect.failure(Reason.QUEUE_FULL, () -> bus.publish("a", refused)))
                .hasMessageContaining("publishTimeout");
        Expect.failure(Reason.QUEUE_FULL, () -> Await.result(bus.publishWithReceipt("a", refused)));

        Hub hub = rig.hub();
        bus.flush(Await.PATIENCE);
        assertThat(hub.status().traffic().events()).isEqualTo(taken);
        var received = new Recorder();
        bus.subscribe(SubscribeOptions.of("*").fromStart(), received);
        Expect.inOrder(received.awaitEvents(taken), taken);
    }

    @Test
    default void aBadTagIsRefusedAndTheLongestGoodOneArrives(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");
        Payload payload = Payloads.numbered(0);
        String longest = "é".repeat(512);

        for (String tag : List.of("", longest + "x", "a\nb", "a\0", "a\u007f", "a\u0085", "a\ud800")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> bus.publish(tag, payload))
                    .withMessageContaining("tag");
            assertThatIllegalArgumentException().isThrownBy(() -> bus.tryPublish(tag, payload));
            assertThatIllegalArgumentException().isThrownBy(() -> Await.result(bus.publishWithReceipt(tag, payload)));
        }
        bus.publish(longest, payload);

        assertThat(Await.event(inbox).tag()).isEqualTo(longest);
    }
}
