package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Inbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeliveryQueueTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theEndOfAReportedBacklogIsUrgentOnlyToASessionThatFollowsTheCursor(boolean follows) {
        try (var session = new ManualSession()) {
            Inbox inbox = session.bus.inbox("*");
            DeliveryQueue queue = session.subscriptions.get(0);
            List<Boolean> told = new ArrayList<>();
            queue.watch(1000, follows, told::add);
            queue.advance(new Position(7, 100));
            session.deliver(10);
            queue.advance(new Position(7, 500));
            assertThat(queue.progress()).isEqualTo(new Progress(new Position(7, 100), 0, 1, 0, false));

            inbox.poll(Duration.ZERO);

            assertThat(told).containsExactly(follows);
            assertThat(queue.progress()).isEqualTo(new Progress(new Position(7, 500), 10, 0, 0, false));
        }
    }
}
