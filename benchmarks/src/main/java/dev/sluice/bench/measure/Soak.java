package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import dev.sluice.bench.race.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A small hub under 1,000 clients. 200 send 1 MiB events at once. 50 subscribe to everything and are stuck: half in a
 * handler, and half in a frozen process that reads no socket. Two read everything, one sends ticks, and the rest read
 * the ticks. It fails if the hub dies, a publish fails, or anyone's received and lost events do not add up.
 */
final class Soak {
    private static final String HUB_FLAGS = "-Xmx128m -XX:MaxDirectMemorySize=192m -XX:+ExitOnOutOfMemoryError";
    private static final int READERS = 2;
    private static final Duration TICK = Duration.ofMillis(200);

    private final AtomicLong large = new AtomicLong();
    private long ticks;

    private Soak() {}

    static Table measure(Scale scale) throws Exception {
        try (var resources = new Resources()) {
            return new Soak().run(resources, scale);
        }
    }

    private Table run(Resources owner, Scale scale) throws Exception {
        int clients = scale.pick(1000, 12);
        int senderCount = scale.pick(200, 3);
        int stuckEachWay = scale.pick(25, 1);
        SluiceHub hub = SluiceHub.start(owner, Jvm.forHub().with(HUB_FLAGS), "unix:" + owner.directory());
        Child frozen = Audience.inOwnJvm(owner, hub.address(), stuckEachWay, "soak/*");
        var gate = new CountDownLatch(1);
        var parked = new Audience(owner, hub.address(), stuckEachWay, "soak/*", gate);
        owner.onClose(gate::countDown);
        var readers = new Audience(owner, hub.address(), READERS, "soak/*");
        var others =
                new Audience(owner, hub.address(), clients - senderCount - 2 * stuckEachWay - READERS - 1, "soak/tick");
        Bus ticker = hub.connect(owner);
        var senders = new ArrayList<Bus>();
        while (senders.size() < senderCount) {
            senders.add(hub.connect(owner));
        }

        long start = System.nanoTime();
        try (AutoCloseable thaw = frozen.freeze()) {
            flood(senders, ticker, start + scale.seconds(30).toNanos());
        }
        double seconds = (double) (System.nanoTime() - start) / 1e9;
        int connected = ticker.status().clients().size();
        gate.countDown();
        Audience.end(ticker);

        long all = large.get() + ticks;
        var table = new Table("Soak", "Result");
        table.add("Clients on the hub", Integer.toString(connected));
        table.add("Seconds", Table.figure(seconds));
        table.add("Events of 1 MiB accepted", Long.toString(large.get()));
        table.add("Lost by readers of everything", Long.toString(readers.settle(all)));
        table.add("Lost by readers of ticks", Long.toString(others.settle(ticks)));
        table.add(
                "Lost by stuck subscribers, all reported",
                Long.toString(parked.settle(all) + Audience.settle(frozen, all)));
        long expiredHolds = ticker.status().traffic().expiredHolds();
        table.add("Holds that expired", Long.toString(expiredHolds));
        table.add("Hub's peak resident memory, MiB", Table.mebibytes(Usage.PEAK_RESIDENT.of(hub.process())));
        table.add("Hub's live heap at the end, MiB", Table.mebibytes(Usage.LIVE_HEAP.of(hub.process())));
        return table;
    }

    /** Each sender keeps one event on its way, which bounds this JVM's memory and not the hub's. */
    private void flood(List<Bus> senders, Bus ticker, long endNanos) throws Exception {
        Payload payload = Payload.wrap(Load.payload(1 << 20, 0));
        var floods = new ArrayList<Future<?>>();
        for (Bus sender : senders) {
            floods.add(Daemon.submit("soak-sender", () -> {
                do {
                    sender.publish("soak/large", payload);
                    sender.flush(Child.PATIENCE);
                    large.incrementAndGet();
                } while (System.nanoTime() - endNanos < 0);
            }));
        }
        do {
            ticker.publish("soak/tick", Map.of("n", ticks++));
            Thread.sleep(TICK.toMillis());
        } while (System.nanoTime() - endNanos < 0);
        for (Future<?> flood : floods) {
            flood.get(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }
}
