package dev.sluice.unix.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.contract.Await;
import dev.sluice.contract.socket.Child;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class BackupTest extends WithStore {
    private static final String SIZE = "storeSize=256MiB";
    private static final int BEFORE = 1000;
    private static final int MOST = 100_000;

    @Test
    void aCopyOfARunningHubsDirectoryIsAStoreThatEndsEarlier() {
        Path copy = store.resolveSibling("copy");
        String early;
        String late;
        long total;
        try (Hub hub = hub(SIZE);
                Bus bus = rig.bus()) {
            publish(bus, 0, BEFORE);
            early = expect(bus.inbox(JOBS.fromStart()), 0, 10).cursor();
            var copied = new AtomicBoolean();
            Future<Long> publishing = rig.call(() -> {
                long n = BEFORE;
                for (; !copied.get() && n < MOST; n += 100) {
                    publish(bus, n, n + 100);
                }
                return n;
            });
            Child.start(rig, List.of("cp", "-R", store.toString(), copy.toString()))
                    .awaitExit(0);
            copied.set(true);
            total = Await.result(publishing);
            Inbox live = bus.inbox(JOBS);
            publish(bus, total, total + 1);
            late = Await.event(live).cursor();
        }

        store = copy;
        // More than the copy lacks, so that the late cursor's position exists again and holds another event.
        runWith(MOST + 1, MOST + 1 + (int) total, SIZE);
        hub(SIZE);
        Bus bus = rig.bus();

        Inbox resumed = bus.inbox(JOBS.after(early));
        long next = 10;
        for (Event event = Await.event(resumed); numberOf(event) <= MOST; event = Await.event(resumed)) {
            assertThat(numberOf(event)).isEqualTo(next++);
        }
        assertThat(next).isBetween((long) BEFORE, total);
        expectGap(bus.inbox(JOBS.after(late)));
    }
}
