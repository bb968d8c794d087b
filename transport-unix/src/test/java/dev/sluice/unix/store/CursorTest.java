package dev.sluice.unix.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Rule;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CursorTest extends WithStore {
    @Test
    void aCursorFromAnyEarlierRunResumesExactlyThere() {
        int runs = 8;
        long each = 300;
        List<String> cursors = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            try (Hub hub = hub("storeSize=4MiB");
                    Bus bus = rig.bus()) {
                publish(bus, run * each, (run + 1) * each);
                // From the second run on, this is a cursor of one run for an event of an earlier one.
                cursors.add(
                        expect(bus.inbox(JOBS.fromStart()), 0, run * 100L + 1).cursor());
            }
        }

        hub("storeSize=4MiB");
        Bus bus = rig.bus();
        for (int run = 0; run < runs; run++) {
            expect(bus.inbox(JOBS.after(cursors.get(run))), run * 100L + 1, runs * each);
        }
    }

    @Test
    void aCursorThatRetentionHasPassedGetsAGapAndThenTheOldestEvent() {
        String cursor = cursorOfFirstEvent();
        int total = 3 * EVENTS_PER_MIB;
        runWith(1, total, "storeSize=1MiB");

        Hub hub = hub("storeSize=1MiB");
        Bus bus = rig.bus();
        Event oldest = Await.event(bus.inbox(JOBS.fromStart()));
        Inbox late = bus.inbox(JOBS.after(cursor));

        assertThat(total - numberOf(oldest)).as("events kept").isBetween(EVENTS_PER_MIB / 2L, (long) EVENTS_PER_MIB);
        assertThat(hub.status().store().orElseThrow().oldest()).contains(oldest.time());
        assertThat(expectGap(late).cause()).isEqualTo(Gap.Cause.CURSOR_TOO_OLD);
        expect(late, numberOf(oldest), total);
    }

    @Test
    void eventsOlderThanTheStoresAgeAreDropped() {
        String cursor = cursorOfFirstEvent();
        runWith(1, 100);

        Hub hub = hub("storeAge=1ms");

        Await.until(
                "the store is empty",
                () -> hub.status().store().orElseThrow().oldest().isEmpty());
        assertThat(expectGap(rig.bus().inbox(JOBS.after(cursor))).cause()).isEqualTo(Gap.Cause.CURSOR_TOO_OLD);
    }

    @Test
    void aCursorOfAnotherStoreGetsAGap() {
        String cursor = cursorOfFirstEvent();
        store = store.resolveSibling("other");
        runWith(0, 10);

        hub();
        Inbox inbox = rig.bus().inbox(JOBS.after(cursor));

        assertThat(expectGap(inbox).cause()).isEqualTo(Gap.Cause.OTHER_HUB);
        expect(inbox, 0, 10);
    }

    @Test
    void aSubscriptionBeginsAtATimeOnDisk() {
        runWith(0, 700, "storeSize=4MiB");
        Instant between = Instant.now().plusMillis(1);
        Await.until("the clock moves on", () -> Instant.now().isAfter(between));
        runWith(700, 1400, "storeSize=4MiB");

        hub("storeSize=4MiB");
        Bus bus = rig.bus();

        expect(bus.inbox(JOBS.since(between)), 700, 1400);
        expect(bus.inbox(JOBS.since(Instant.EPOCH)), 0, 1400);
    }

    @Test
    void todaysRulesApplyToWhatWasStoredBeforeThem() {
        try (Hub hub = hub();
                Bus bus = rig.bus()) {
            for (int n = 0; n < EVENTS_PER_MIB; n++) {
                bus.publish("secret", Payloads.numbered(n));
                bus.publish(TAG, Payloads.sized(n, EVENT_SIZE));
            }
        }

        rig.bind(hubAddress(), rig.hubOptions().withRule(Rule.subscribe("*", TAG)));

        expect(rig.bus().inbox(SubscribeOptions.of("*").fromStart()), 0, EVENTS_PER_MIB);
    }

    private String cursorOfFirstEvent() {
        try (Hub hub = hub("storeSize=1MiB");
                Bus bus = rig.bus()) {
            publish(bus, 0, 1);
            return expect(bus.inbox(JOBS.fromStart()), 0, 1).cursor();
        }
    }
}
