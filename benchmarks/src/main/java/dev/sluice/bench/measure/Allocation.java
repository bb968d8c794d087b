package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import dev.sluice.bench.race.Table;
import java.time.Duration;
import java.util.List;

/** Heap bytes allocated per pre-encoded event, flat out, with publisher, hub and subscriber in three processes. */
final class Allocation {
    private Allocation() {}

    static Table measure(Scale scale) throws Exception {
        var table =
                new Table("Payload: bytes per event", "Publishing thread", "Publisher's loops", "Hub", "Subscriber");
        try (var resources = new Resources()) {
            SluiceHub hub = SluiceHub.unix(resources, "");
            Child subscriber = Audience.inOwnJvm(resources, hub.address(), 1, Contender.TAG);
            Bus bus = hub.connect(resources);
            long sent = 0;
            for (int size : List.of(128, 1 << 10, 1 << 20)) {
                Payload payload = Payload.wrap(Load.payload(size, 0));
                sent += flood(bus, payload, scale.seconds(3));
                double inHub = Usage.ALLOCATED.of(hub.process());
                double inSubscriber = Usage.ALLOCATED.of(subscriber);
                double inLoops = Usage.ALLOCATED.here();
                double inThread = Usage.allocatedBy(Thread.currentThread());
                long events = flood(bus, payload, scale.seconds(2));
                inThread = Usage.allocatedBy(Thread.currentThread()) - inThread;
                table.add(
                        size + " B",
                        perEvent(inThread, events),
                        perEvent(Usage.ALLOCATED.here() - inLoops, events),
                        perEvent(Usage.ALLOCATED.of(hub.process()) - inHub, events),
                        perEvent(Usage.ALLOCATED.of(subscriber) - inSubscriber, events));
                sent += events;
            }
            Audience.end(bus);
            if (Audience.settle(subscriber, sent) > 0) {
                throw new IllegalStateException("the subscriber fell behind and lost events");
            }
        }
        return table;
    }

    private static long flood(Bus bus, Payload payload, Duration length) {
        long end = System.nanoTime() + length.toNanos();
        long events = 0;
        do {
            bus.publish(Contender.TAG, payload);
            events++;
        } while (System.nanoTime() - end < 0);
        bus.flush();
        return events;
    }

    private static String perEvent(double bytes, long events) {
        return Table.decimal(bytes / (double) events);
    }
}
