package dev.sluice.client;

import static dev.sluice.client.ManualSession.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Payload;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PublishQueueTest {
    @AutoClose
    private final ManualSession session = new ManualSession("queueSize=64KiB");

    @Test
    void publishersThatWaitAreServedInTurnWhateverTheirSizes() {
        session.bus.publish("a", bytes(20_000));
        session.bus.publish("b", bytes(20_000));
        Waits.Call large = Waits.blocked(() -> session.bus.publish("large", bytes(60_000)));
        Waits.Call small = Waits.blocked(() -> session.bus.publish("small", bytes(10)));

        session.accept(1);
        assertThat(session.bus.tryPublish("newcomer", bytes(10))).isFalse();
        assertThat(session.queuedTags()).containsExactly("b");
        assertThat(session.client.publishQueue().awaited()).isEqualTo(2);
        session.accept(1);

        assertThat(session.queuedTags()).containsExactly("large", "small");
        Waits.result(large.outcome());
        Waits.result(small.outcome());
    }

    @Test
    void aPublisherThatGivesUpLetsThoseBehindItIn() {
        session.bus.publish("a", bytes(20_000));
        Waits.Call large = Waits.blocked(() -> session.bus.publish("large", bytes(60_000)));
        Waits.Call small = Waits.blocked(() -> session.bus.publish("small", bytes(10)));

        large.thread().interrupt();

        Waits.result(small.outcome());
        assertThatThrownBy(() -> Waits.result(large.outcome())).hasMessageContaining("interrupted");
        assertThat(session.queuedTags()).containsExactly("a", "small");
    }

    @Test
    void aReceiptWithNoTimeoutFailsAtOnceAndQueuesNothing() {
        int queued = session.fill(1000);

        assertThatThrownBy(() -> session.bus.publishWithReceipt("late", bytes(1000), Duration.ZERO))
                .hasMessageContaining("stayed full for 0s, so");

        session.accept(1);
        assertThat(session.queuedTags()).hasSize(queued - 1).doesNotContain("late");
    }

    @Test
    void aSmallPayloadPaysForTheArrayThatItKeepsAlive() {
        int taken = 0;
        while (session.bus.tryPublish("a", Payload.wrap(new byte[4096], 100, 40))) {
            taken++;
        }

        assertThat(taken).isEqualTo((64 << 10) / (4096 + 65));
    }

    @Test
    void payloadsInARowFromOneArrayPayForItOnce() {
        byte[] shared = new byte[4096];
        int taken = 0;
        while (session.bus.tryPublish("a", Payload.wrap(shared, 100, 40))) {
            taken++;
        }

        assertThat(taken).isEqualTo(((64 << 10) - (4096 - 40)) / (40 + 65));
    }
}
