package dev.sluice.unix.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two publishers flood while the hub is replaced again and again. The store is small, so it also rolls and deletes. */
@Tag("long")
class RestartTest extends WithStore {
    private static final int RESTARTS = 4;
    private static final int EVENTS_PER_RUN = 3000;
    private static final String STORE_SIZE = "storeSize=8MiB";

    /** A new hub knows no hold until its subscriber is back, so the publishers keep within the store's reach. */
    private final Semaphore lead = new Semaphore(2 * EVENTS_PER_MIB);

    private final long[] received = new long[2];
    private volatile boolean stopping;

    @ParameterizedTest
    @ValueSource(strings = {"sync=always", "sync=1h"})
    void killingTheHubLosesAndRepeatsNothing(String sync) throws Exception {
        floodAcrossRestarts(() -> hubProcess(STORE_SIZE, sync));
    }

    @Test
    void closingTheHubLosesAndRepeatsNothing() throws Exception {
        floodAcrossRestarts(() -> hub(STORE_SIZE));
    }

    private void floodAcrossRestarts(Supplier<AutoCloseable> start) throws Exception {
        AutoCloseable hub = start.get();
        Inbox inbox = rig.bus().inbox(SubscribeOptions.of("0", "1").withHold(Await.PATIENCE));
        List<Future<Long>> publishers = List.of(rig.call(() -> flood("0")), rig.call(() -> flood("1")));
        Future<?> subscriber = rig.run(() -> follow(inbox));
        for (int run = 0; run <= RESTARTS; run++) {
            long goal = total() + EVENTS_PER_RUN;
            Await.until("events flow", () -> total() >= goal || subscriber.isDone());
            if (run < RESTARTS) {
                hub.close();
                hub = start.get();
            }
        }
        stopping = true;
        Await.result(subscriber);

        assertThat(received).containsExactly(Await.result(publishers.get(0)), Await.result(publishers.get(1)));
        assertThat(total()).isGreaterThanOrEqualTo((RESTARTS + 1) * EVENTS_PER_RUN);
    }

    /** Returns how many it published. Closing throws if any was refused or has an unknown outcome. */
    private long flood(String tag) throws InterruptedException {
        long n = 0;
        try (Bus bus = rig.bus()) {
            while (!stopping) {
                lead.acquire();
                bus.publish(tag, Payloads.sized(n++, EVENT_SIZE));
            }
            bus.publish(tag, Payloads.numbered(-1));
            bus.flush();
        }
        return n;
    }

    private void follow(Inbox inbox) {
        for (int publishing = received.length; publishing > 0; ) {
            Event event = Await.event(inbox);
            if (Payloads.numberOf(event) < 0) {
                publishing--;
            } else {
                count(event);
                lead.release();
            }
        }
    }

    private synchronized void count(Event event) {
        assertThat(numberOf(event)).isEqualTo(received[Integer.parseInt(event.tag())]++);
    }

    private synchronized long total() {
        return received[0] + received[1];
    }
}
