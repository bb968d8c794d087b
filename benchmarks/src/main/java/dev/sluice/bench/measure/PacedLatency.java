package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.contender.SluiceContender;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.contender.Tags;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.jmh.Tally;
import dev.sluice.bench.jmh.Timetable;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import dev.sluice.bench.race.Table;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * The latency of 128-byte events sent on a timetable. It counts from the intended time, so a stall is charged to every
 * event that it delays. The publisher sleeps until an event is due, and the timer's lateness is charged too.
 */
final class PacedLatency {
    private static final int FAST = 100_000;
    private static final int SLOW = 1_000;

    /** Time enough to get ready for the first event. */
    private static final long LEAD_NANOS = 20_000_000;

    /** The events of a tenth of a second. Most such stretches escape the machine's stalls. */
    private static final int STRETCH = FAST / 10;

    private final Contender contender;
    private final Tags tags = new Tags("job", '/');
    private final byte[] payload = Load.payload(128, 0);
    private final Tally tally = new Tally((tag, event) -> onArrival());
    private final Histogram fromIntended = new Histogram(3);
    private final Histogram lateness = new Histogram(3);
    private final Histogram ofStretch = new Histogram(3);
    private final Histogram stretchP99s = new Histogram(3);
    private long sent;

    // Publishing and the tally's count order these between the two threads.
    private Timetable timetable = new Timetable(0, 0, 1);
    private int arrived;

    private PacedLatency(Contender contender) {
        this.contender = contender;
    }

    /** The relay, the timer, the host and the clients' collector show how much of the tail is not the bus's. */
    static Table atFixedRate(Scale scale) throws Exception {
        var table = new Table(
                "100,000 events/s",
                "p50, us",
                "p99, us",
                "Median p99 of 0.1 s, us",
                "Publisher's own lateness, p99, us",
                "Taken by the host, % of the time",
                "Clients' GC pauses, % of the time");
        for (String name : scale.pick(List.of("sluice-unix", "sluice-direct", "relay"), List.of("sluice-unix"))) {
            try (var resources = new Resources()) {
                var latency = new PacedLatency(Contenders.start(name, resources));
                latency.contender.subscribe("job", latency.tally);
                latency.warmUp(scale);
                long pausedBefore = pausedMillis();
                double stolenBefore = Usage.STOLEN.here();
                Duration length = scale.seconds(10);
                latency.run(length, FAST);
                table.add(
                        name,
                        at(latency.fromIntended, 50),
                        at(latency.fromIntended, 99),
                        at(latency.stretchP99s, 50),
                        at(latency.lateness, 99),
                        Table.decimal(100 * (Usage.STOLEN.here() - stolenBefore) / (double) length.toNanos()),
                        Table.decimal(100.0 * (double) (pausedMillis() - pausedBefore) / (double) length.toMillis()));
            }
        }
        return table;
    }

    static Table besideLargeEvents(Scale scale) throws Exception {
        Table table = new Table("1,000 small events/s", "p50, us", "p90, us", "p99, us", "p99.9, us", "max, us");
        try (var resources = new Resources()) {
            SluiceHub hub = SluiceHub.unix(resources, "");
            Bus subscriber = hub.connect(resources);
            var latency = new PacedLatency(new SluiceContender(resources, hub));
            subscriber.subscribe("job/*", SluiceContender.handlerFor(latency.tally));
            latency.warmUp(scale);
            latency.run(scale.seconds(5), SLOW);
            add(table, "alone", latency.fromIntended);
            for (Bus receiver : new Bus[] {hub.connect(resources), subscriber}) {
                try (var stream = new LargeEvents(hub.connect(resources), receiver)) {
                    latency.run(scale.seconds(2), SLOW);
                    latency.run(scale.seconds(5), SLOW);
                    String where = receiver.equals(subscriber) ? "the same client" : "another client";
                    add(table, "beside " + Table.figure(stream.rate()) + " MiB/s to " + where, latency.fromIntended);
                }
            }
        }
        return table;
    }

    private static long pausedMillis() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
    }

    private static void add(Table table, String name, Histogram nanos) {
        table.add(name, at(nanos, 50), at(nanos, 90), at(nanos, 99), at(nanos, 99.9), at(nanos, 100));
    }

    private static String at(Histogram nanos, double percentile) {
        return Table.figure((double) nanos.getValueAtPercentile(percentile) / 1e3);
    }

    /** A slow timetable would never get the code compiled, so warming up has a fast one. */
    private void warmUp(Scale scale) throws IOException {
        for (int i = 0; i < 3; i++) {
            run(scale.seconds(4), FAST);
        }
    }

    private void run(Duration length, int eventsPerSecond) throws IOException {
        long startNanos = System.nanoTime() + LEAD_NANOS;
        timetable = new Timetable(startNanos, startNanos + length.toNanos(), eventsPerSecond);
        arrived = 0;
        fromIntended.reset();
        lateness.reset();
        ofStretch.reset();
        stretchP99s.reset();
        for (int i = 0; i < timetable.events(); i++) {
            if (System.nanoTime() - timetable.dueNanos(i) < 0) {
                contender.push();
            }
            lateness.recordValue(timetable.await(i) - timetable.dueNanos(i));
            contender.publish(tags.next(), payload);
        }
        contender.push();
        sent += timetable.events();
        tally.awaitAll(sent);
    }

    private void onArrival() {
        long nanos = System.nanoTime() - timetable.dueNanos(arrived++);
        fromIntended.recordValue(nanos);
        ofStretch.recordValue(nanos);
        if (arrived % STRETCH == 0) {
            stretchP99s.recordValue(ofStretch.getValueAtPercentile(99));
            ofStretch.reset();
        }
    }
}
