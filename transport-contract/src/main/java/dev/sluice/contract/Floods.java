package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Status;
import java.util.List;

/** Traffic that is large beside a small log, so that pacing and loss show within milliseconds. */
final class Floods {
    static final int LOG_SIZE = 512 * 1024;
    static final int EVENT_SIZE = 4096;

    /** Four times what the log holds. */
    static final int EVENTS = 4 * LOG_SIZE / EVENT_SIZE;

    private Floods() {}

    static Hub smallHub(Rig rig) {
        return rig.bind(rig.address(), smallLog(rig));
    }

    static Options smallLog(Rig rig) {
        return rig.hubOptions().with("logSize", LOG_SIZE).with("maxEventSize", LOG_SIZE / 4);
    }

    /** Publishes {@link #EVENTS} numbered events and flushes. */
    static void flood(Bus bus, String tag) {
        send(bus, tag, EVENTS, EVENT_SIZE);
    }

    /** Publishes events numbered from 0 and flushes. */
    static void send(Bus bus, String tag, int count, int size) {
        for (int i = 0; i < count; i++) {
            bus.publish(tag, Payloads.sized(i, size));
        }
        bus.flush();
    }

    /** Publishes numbered events until the bus takes no more, and returns how many it took. */
    static int fill(Bus bus, String tag) {
        int taken = 0;
        while (bus.tryPublish(tag, Payloads.sized(taken, EVENT_SIZE))) {
            assertThat(++taken).as("events taken by a bounded queue").isLessThan(10_000);
        }
        return taken;
    }

    static void awaitPause(Hub hub) {
        Await.until(
                "the hub pauses its publishers", () -> hub.status().traffic().paused());
    }

    static long expiredHolds(Hub hub) {
        return hub.status().traffic().expiredHolds();
    }

    static List<Status.Feed> feeds(Hub hub) {
        return hub.status().clients().stream()
                .flatMap(client -> client.subscriptions().stream())
                .toList();
    }
}
