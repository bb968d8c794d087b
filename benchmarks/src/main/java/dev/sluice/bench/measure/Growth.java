package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Handler;
import dev.sluice.Membership;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.contender.StoredContenders;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import dev.sluice.bench.race.Table;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * What a delivery costs the hub at a usual size and at ten times that. Both sizes deliver as many events, once to warm up
 * and once to be measured.
 */
final class Growth {
    private static final Payload PAYLOAD = Payload.wrap(Load.payload(128, 0));

    private final Kind kind;
    private final int size;
    private final SluiceHub hub;
    private final Bus publisher;
    private volatile CountDownLatch due = new CountDownLatch(0);
    private final Handler counter = event -> due.countDown();

    private Growth(Resources owner, Kind kind, int size) throws IOException, InterruptedException {
        this.kind = kind;
        this.size = size;
        // The small log leaves nearly all of a replay to the disk.
        hub = SluiceHub.unix(
                owner,
                kind == Kind.STORE
                        ? "?store=" + StoredContenders.directory(owner) + "&storeSize=2GiB&sync=1s&logSize=8MiB"
                        : "");
        publisher = hub.connect(owner);
        Bus shared = hub.connect(owner);
        for (int n = 0; n < size; n++) {
            switch (kind) {
                case SUBSCRIPTIONS -> shared.subscribe(patternOf(n), counter);
                case CLIENTS -> hub.connect(owner).subscribe(patternOf(n), counter);
                case GROUPS -> shared.join(Membership.of("web" + n), patternOf(n), counter);
                case STORE -> publish(n);
            }
        }
        publisher.flush(Child.PATIENCE);
    }

    static Table measure(Scale scale) throws IOException, InterruptedException {
        var table = new Table("A hub with", "CPU for a delivery, ns", "Ratio", "Live heap, MiB");
        for (Kind kind : Kind.values()) {
            double usualNanos = 0;
            for (int size : scale.pick(List.of(kind.usual, 10 * kind.usual), List.of(2))) {
                try (var resources = new Resources()) {
                    var growth = new Growth(resources, kind, size);
                    double nanos = growth.nanosPerDelivery(scale.pick(kind.deliveries, 4));
                    System.err.println(size + " " + kind.noun + ": " + Table.figure(nanos) + " ns");
                    usualNanos = usualNanos == 0 ? nanos : usualNanos;
                    table.add(
                            String.format(Locale.ROOT, "%,d %s", size, kind.noun),
                            Table.figure(nanos),
                            Table.decimal(nanos / Math.max(1, usualNanos)),
                            Table.mebibytes(Usage.LIVE_HEAP.of(growth.hub.process())));
                }
            }
        }
        return table;
    }

    private double nanosPerDelivery(int deliveries) throws IOException, InterruptedException {
        deliver(deliveries);
        double before = Usage.CPU.of(hub.process());
        deliver(deliveries);
        return (Usage.CPU.of(hub.process()) - before) / deliveries;
    }

    private void deliver(int deliveries) throws IOException, InterruptedException {
        if (kind == Kind.STORE) {
            for (int pass = deliveries / size; pass > 0; pass--) {
                due = new CountDownLatch(size);
                try (Subscription replay =
                        publisher.subscribe(SubscribeOptions.of("job/*").fromStart(), counter)) {
                    awaitDue();
                }
            }
        } else {
            due = new CountDownLatch(deliveries);
            for (int event = 0; event < deliveries; event++) {
                publish(event);
            }
            awaitDue();
        }
    }

    private void publish(int event) {
        publisher.publish("job/" + event + "/run/web" + event % size, PAYLOAD);
    }

    private void awaitDue() throws IOException, InterruptedException {
        if (!due.await(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IOException(due.getCount() + " events did not arrive with " + size + " " + kind.noun);
        }
    }

    private static SubscribeOptions patternOf(int agent) {
        return SubscribeOptions.of("job/*/run/web" + agent);
    }

    /** What grows. Each event goes to one subscription, client or group, and they take turns. A store is replayed. */
    private enum Kind {
        SUBSCRIPTIONS("subscriptions", 1_000, 500_000),
        CLIENTS("clients", 200, 250_000),
        GROUPS("groups", 100, 100_000),
        STORE("stored events", 500_000, 5_000_000);

        final String noun;
        final int usual;
        final int deliveries;

        Kind(String noun, int usual, int deliveries) {
            this.noun = noun;
            this.usual = usual;
            this.deliveries = deliveries;
        }
    }
}
