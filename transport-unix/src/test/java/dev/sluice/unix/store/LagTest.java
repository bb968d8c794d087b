package dev.sluice.unix.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.contract.Await;
import dev.sluice.contract.socket.Child;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Subscribers far behind the log in memory. */
class LagTest extends WithStore {
    private static final int FAR = 4 * EVENTS_PER_MIB;

    @Test
    void aStuckSubscriberHoldsNobodyAndLaterJoinsTheLiveStream() {
        hub();
        Inbox stuck = rig.bus().inbox(JOBS);
        Inbox live = rig.bus().inbox(JOBS);
        Bus publisher = rig.bus();
        Future<?> following = rig.run(() -> expect(live, 0, 2 * FAR));

        publish(publisher, 0, FAR);
        Future<?> publishing = rig.run(() -> publish(publisher, FAR, 2 * FAR));

        expect(stuck, 0, 2 * FAR);
        Await.result(publishing);
        Await.result(following);
        publish(publisher, 2 * FAR, 2 * FAR + 1);
        expect(stuck, 2 * FAR, 2 * FAR + 1);
    }

    @Test
    void aReplayThatStandsStillDelaysNoLiveEvent() {
        runWith(0, FAR);
        hub();
        Bus bus = rig.bus();
        Inbox replay = bus.inbox(JOBS.fromStart());
        expect(replay, 0, 10);
        Inbox live = bus.inbox(JOBS);

        publish(rig.bus(), FAR, 2 * FAR);

        expect(live, FAR, 2 * FAR);
        expect(replay, 10, 2 * FAR);
    }

    @Test
    void aHoldAppliesOnlyWhenRetentionWouldDropItsEvents() {
        Hub hub = hub("storeSize=2MiB");
        Inbox stuck = rig.bus().inbox(JOBS);
        Bus publisher = rig.bus();

        publish(publisher, 0, EVENTS_PER_MIB);
        Future<?> publishing = rig.run(() -> publish(publisher, EVENTS_PER_MIB, FAR));
        Await.until("publishers wait", () -> hub.status().traffic().paused());

        expect(stuck, 0, FAR);
        Await.result(publishing);
    }

    @Test
    void aSubscriberWithoutAHoldIsToldWhatRetentionDropped() {
        hub("storeSize=1MiB");
        Inbox stuck = rig.bus().inbox(JOBS.withHold(Duration.ZERO));

        publish(rig.bus(), 0, FAR);

        long lost = 0;
        for (long next = 0; next < FAR; ) {
            Delivery delivery = stuck.poll(Await.PATIENCE);
            if (delivery instanceof Gap gap) {
                lost += gap.lost().orElseThrow();
                next += gap.lost().orElseThrow();
            } else {
                assertThat(numberOf((Event) delivery)).isEqualTo(next++);
            }
        }
        assertThat(lost).isBetween((long) FAR / 2, (long) FAR - EVENTS_PER_MIB / 2);
    }

    @Test
    void aStoreOfAHundredLogsReplaysUnderASmallHeap() {
        int total = 100 * EVENTS_PER_MIB;
        String address = rig.address() + "?logSize=1MiB&sync=1s&store=" + store;
        List<String> command = Child.java(List.of("-Xmx64m", "-XX:MaxDirectMemorySize=32m"), HubProgram.class, address);
        try (Child hub = listening(command);
                Bus bus = rig.bus()) {
            publish(bus, 0, total);
        }

        listening(command);

        expect(rig.bus().inbox(JOBS.fromStart()), 0, total);
    }

    @Test
    void theFilesStayWithinTheStoresSizeAndOneSegment() {
        hub("storeSize=1MiB", "sync=1s");
        Bus bus = rig.bus();
        Future<?> publishing = rig.run(() -> publish(bus, 0, 2 * FAR));

        long most = 0;
        long segment = 0;
        do {
            // A file that is deleted meanwhile has the length zero.
            LongSummaryStatistics sizes = files().stream()
                    .map(Path::toFile)
                    .mapToLong(file -> file.length())
                    .summaryStatistics();
            most = Math.max(most, sizes.getSum());
            segment = Math.max(segment, sizes.getMax());
        } while (!publishing.isDone());
        Await.result(publishing);

        assertThat(segment).isLessThan(1 << 18);
        assertThat(most).isBetween(1L << 19, (1L << 20) + segment);
    }
}
