package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A flood of several times the log costs a subscription nothing, since the hub knows where each one stands. */
interface FloodCases {
    @ParameterizedTest
    @ValueSource(ints = {64, Floods.EVENT_SIZE, Floods.LOG_SIZE / 4})
    default void aFloodLosesNothing(int size, Rig rig) {
        int count = 4 * Floods.LOG_SIZE / size;
        Floods.smallHub(rig);
        var received = new Recorder();
        rig.bus("hold=1h").subscribe("flood", received);

        Floods.send(rig.bus(), "flood", count, size);

        Expect.inOrder(received.awaitEvents(count), count);
    }

    @Test
    default void closingASubscriptionDropsItsQueueAndReleasesPublishers(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        Gate gate = rig.gate();
        var parked = new Recorder(event -> gate.pass());
        Bus bus = rig.bus("hold=1h");
        Subscription subscription = bus.subscribe("*", parked);
        Bus publisher = rig.bus();
        Future<?> flood = rig.run(() -> Floods.flood(publisher, "flood"));
        gate.awaitArrival();
        Floods.awaitPause(hub);

        subscription.close();
        subscription.close();

        Await.result(flood);
        assertThat(Floods.feeds(hub)).isEmpty();
        gate.open();
        parked.awaitEvents(1);
        bus.close();
        assertThat(parked.size()).isEqualTo(1);
    }

    @Test
    default void closingABusDeliversWhatItHasQueued(Rig rig) {
        Floods.smallHub(rig);
        var received = new Recorder();
        rig.bus("hold=1h").subscribe("*", received);

        try (Bus bus = rig.bus("closeTimeout=1h")) {
            for (int i = 0; i < Floods.EVENTS; i++) {
                bus.publish("a", Payloads.sized(i, Floods.EVENT_SIZE));
            }
        }

        Expect.inOrder(received.awaitEvents(Floods.EVENTS), Floods.EVENTS);
    }

    @Test
    default void aQuietPatternsCursorKeepsUpWithTheLog(Rig rig) {
        Floods.smallHub(rig);
        Bus bus = rig.bus();
        var received = new Recorder();
        Subscription quiet = bus.subscribe("quiet", received);
        Set<String> tried = new HashSet<>();

        Floods.flood(bus, "noise");

        Await.until("the cursor resumes without a gap", () -> {
            String cursor = quiet.cursor();
            return tried.add(cursor) && resumesWithoutGap(bus, cursor);
        });
        assertThat(received.deliveries()).isEmpty();
    }

    private static boolean resumesWithoutGap(Bus bus, String cursor) {
        try (Inbox probe = bus.inbox(SubscribeOptions.of("probe").after(cursor))) {
            bus.publish("probe", Map.of());
            return Await.delivery(probe) instanceof Event;
        }
    }
}
