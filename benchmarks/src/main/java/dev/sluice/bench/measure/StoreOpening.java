package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.contender.StoredContenders;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The time from launching a hub's JVM until it listens, on an empty store and on one that is full of small events. No hub
 * here is closed before its process ends, so each start recovers as after a crash.
 */
final class StoreOpening {
    private static final int EVENTS_BETWEEN_LOOKS = 10_000;

    private StoreOpening() {}

    static Table measure(Scale scale) throws IOException, InterruptedException {
        try (var resources = new Resources()) {
            String empty = "?store=" + StoredContenders.directory(resources);
            String full = "?store=" + StoredContenders.directory(resources) + "&storeSize=2GiB";
            long used = fill(full, scale.pick(1L << 30, 1L << 20));
            var emptyMillis = new ArrayList<Double>();
            var fullMillis = new ArrayList<Double>();
            for (int i = scale.pick(5, 1); i > 0; i--) {
                emptyMillis.add(millisToOpen(empty));
                fullMillis.add(millisToOpen(full));
            }
            var table = new Table("From JVM start to a listening hub", "Median (range), ms");
            add(table, "an empty store", emptyMillis);
            add(table, Table.mebibytes((double) used) + " MiB of 128 B events", fullMillis);
            return table;
        }
    }

    /** Publishes until the store's files take this much, and returns what they take. */
    static long fill(String settings, long bytes) throws IOException, InterruptedException {
        try (var resources = new Resources()) {
            Bus bus = SluiceHub.unix(resources, settings).connect(resources);
            Payload payload = Payload.wrap(Load.payload(128, 0));
            long used = 0;
            while (used < bytes) {
                for (int i = 0; i < EVENTS_BETWEEN_LOOKS; i++) {
                    bus.publish(Contender.TAG, payload);
                }
                bus.flush();
                used = bus.status().store().orElseThrow().used();
            }
            return used;
        }
    }

    private static double millisToOpen(String settings) throws IOException, InterruptedException {
        try (var resources = new Resources()) {
            long start = System.nanoTime();
            SluiceHub.unix(resources, settings);
            return (double) (System.nanoTime() - start) / 1e6;
        }
    }

    private static void add(Table table, String name, List<Double> millis) {
        table.add(name, Row.of("store-open", name, millis, "ms").withRange());
    }
}
