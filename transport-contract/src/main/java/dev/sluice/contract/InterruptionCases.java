package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A blocking call can be interrupted, which costs that call and nothing else. */
interface InterruptionCases {
    @Test
    default void anInterruptedPollKeepsItsInbox(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");

        interrupt(rig, () -> inbox.poll(Duration.ofHours(1)));

        bus.publish("a", Map.of());
        assertThat(Await.event(inbox).tag()).isEqualTo("a");
    }

    @Test
    default void anInterruptStopsALoopThatPollsABacklog(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");
        Inbox witness = bus.inbox("*");
        bus.publish("a", Map.of());
        Await.event(witness);

        Await.result(rig.run(() -> {
            Thread.currentThread().interrupt();
            Expect.failure(Reason.INTERRUPTED, () -> inbox.poll(Duration.ZERO));
            assertThat(Thread.interrupted()).as("the interrupt flag").isTrue();
        }));

        assertThat(Await.event(inbox).tag()).isEqualTo("a");
    }

    @Test
    default void anInterruptedPublishFlushOrSubscribeLeavesNothingBehind(Rig rig) {
        Bus bus = rig.bus("lazy=true", "queueSize=1MiB", "publishTimeout=1h", "connectTimeout=1h");
        int taken = Floods.fill(bus, "a");

        interrupt(rig, () -> bus.publish("a", Payloads.sized(-1, Floods.EVENT_SIZE)));
        interrupt(rig, bus::flush);
        interrupt(rig, () -> bus.inbox("interrupted"));

        Hub hub = rig.hub();
        bus.flush(Await.PATIENCE);
        bus.inbox("kept");
        assertThat(hub.status().traffic().events()).isEqualTo(taken);
        assertThat(Floods.feeds(hub)).flatMap(Status.Feed::patterns).containsExactly("kept");
    }

    @Test
    default void publishingFromAnInterruptedThreadDoesNotCutTheConnection(Rig rig) {
        Hub hub = rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");

        Await.result(rig.run(() -> {
            Thread.currentThread().interrupt();
            assertThat(bus.tryPublish("a", Payloads.numbered(0))).isTrue();
            assertThat(Thread.interrupted()).as("the interrupt flag").isTrue();
        }));

        assertThat(Await.event(inbox).tag()).isEqualTo("a");
        assertThat(hub.status().disconnects()).isEmpty();
    }

    private static void interrupt(Rig rig, Runnable call) {
        Blocked blocked = Blocked.in(rig, () -> {
            Expect.failure(Reason.INTERRUPTED, call::run);
            assertThat(Thread.interrupted()).as("the interrupt flag").isTrue();
        });
        blocked.thread().interrupt();
        Await.result(blocked.outcome());
    }
}
