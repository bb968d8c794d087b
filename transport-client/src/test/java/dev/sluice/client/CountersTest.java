package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Counters;
import dev.sluice.Gap;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** The counts that a healthy hub never causes. */
class CountersTest {
    @Test
    void aCloseLeavesSentEventsUnknownAndUnsentOnesRefused() {
        var session = new ManualSession();
        for (int i = 0; i < 6; i++) {
            session.bus.publish("a", ManualSession.bytes(1));
        }
        session.client.publishQueue().setSent(3);
        session.accept(1);

        session.close();

        assertThat(session.bus.counters()).isEqualTo(new Counters(0, 1, 3, 2, 0, 0, 0, List.of()));
    }

    @Test
    void aGapOfUnknownSizeCountsAsAGapAndNoEvents() {
        try (var session = new ManualSession()) {
            session.bus.inbox("a");
            DeliveryQueue queue = session.subscriptions.get(0);

            queue.post(new Gap(Gap.Cause.OVERRUN, OptionalLong.of(7)), Position.NONE);
            queue.post(new Gap(Gap.Cause.OVERRUN, OptionalLong.empty()), Position.NONE);

            assertThat(session.bus.counters().subscriptions())
                    .containsExactly(new Counters.OfSubscription(List.of("a"), 0, 2, 7));
        }
    }
}
