package dev.sluice.compatibility.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.contract.Await;
import java.util.Map;
import java.util.OptionalLong;

/** What the scenarios publish and expect. */
final class Events {
    static final Payload SMALL = Payload.of(Map.of("ok", true));

    private Events() {}

    /** Its bytes change every 10,000, so that chunks in the wrong order show, while a recording stays short. */
    static Payload large(int size) {
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[i] = (byte) (i / 10_000);
        }
        return Payload.of(Map.of("data", bytes));
    }

    /** Publishes a small event under each tag, and waits until the hub has them. */
    static void publish(Bus bus, String... tags) {
        for (String tag : tags) {
            bus.publish(tag, SMALL);
        }
        bus.flush();
    }

    /** Expects these tags next, and returns the last event. */
    static Event expect(Inbox inbox, String... tags) {
        Event event = null;
        for (String tag : tags) {
            event = Await.event(inbox);
            assertThat(event.tag()).isEqualTo(tag);
        }
        return event;
    }

    static void expectGap(Inbox inbox, Gap.Cause cause, OptionalLong lost) {
        assertThat(inbox.poll(Await.PATIENCE)).isEqualTo(new Gap(cause, lost));
    }
}
