package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;

/** Follows one stream of numbered events, and checks that each gap stands where the loss was and has its exact size. */
final class Tally {
    private long next;
    private long lost;

    /** Reads an inbox until this many events are received or reported lost, and returns how many were lost. */
    static long lostOf(Inbox inbox, int published) {
        var tally = new Tally();
        while (tally.next < published) {
            tally.add(Await.delivery(inbox));
        }
        assertThat(tally.next).as("received plus lost").isEqualTo(published);
        return tally.lost;
    }

    /** Does the same for a handler. */
    static long lostOf(Recorder recorder, int published) {
        Await.until("every event is received or reported lost", () -> of(recorder).next >= published);
        Tally tally = of(recorder);
        assertThat(tally.next).as("received plus lost").isEqualTo(published);
        return tally.lost;
    }

    private static Tally of(Recorder recorder) {
        var tally = new Tally();
        recorder.deliveries().forEach(tally::add);
        return tally;
    }

    private void add(Delivery delivery) {
        if (delivery instanceof Gap gap) {
            assertThat(gap.cause()).isEqualTo(Gap.Cause.OVERRUN);
            long count = gap.lost().orElseThrow(() -> new AssertionError("an overrun has no count"));
            assertThat(count).as("the size of a gap").isPositive();
            next += count;
            lost += count;
        } else {
            assertThat(Payloads.numberOf((Event) delivery))
                    .as("the event after %d received and %d lost", next - lost, lost)
                    .isEqualTo(next);
            next++;
        }
    }
}
