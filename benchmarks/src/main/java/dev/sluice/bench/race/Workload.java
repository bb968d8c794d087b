package dev.sluice.bench.race;

import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.contender.StoredContenders;
import dev.sluice.bench.jmh.FanoutBenchmark;
import dev.sluice.bench.jmh.LatencyBenchmark;
import dev.sluice.bench.jmh.MapBenchmark;
import dev.sluice.bench.jmh.MixedBenchmark;
import dev.sluice.bench.jmh.RequestBenchmark;
import dev.sluice.bench.jmh.StoredBenchmark;
import dev.sluice.bench.jmh.ThroughputBenchmark;
import java.util.List;
import java.util.Map;

/**
 * One figure of one JMH benchmark.
 *
 * @param name what it is called in tables
 * @param benchmark the benchmark's class
 * @param parameters the benchmark's parameters that every entrant shares
 * @param figure the name of one of JMH's secondary results
 * @param unit the figure's unit
 */
public record Workload(String name, Class<?> benchmark, Map<String, String> parameters, String figure, String unit) {
    private static final String DELIVERIES = "deliveries";

    /** The workloads of the comparison. */
    public static final List<Workload> COMPARED = List.of(
            throughput("128B", 128),
            throughput("1KiB", 1 << 10),
            throughput("64KiB", 1 << 16),
            throughput("1MiB", 1 << 20),
            new Workload("fanout-8", FanoutBenchmark.class, Map.of(), DELIVERIES, "deliveries/s"),
            rate("map-roundtrip", MapBenchmark.class),
            new Workload("latency-p50", LatencyBenchmark.class, Map.of(), "p50", "us"),
            new Workload("latency-p99", LatencyBenchmark.class, Map.of(), "p99", "us"),
            new Workload("mixed-p99", MixedBenchmark.class, Map.of(), "p99", "us"),
            new Workload("request-p50", RequestBenchmark.class, Map.of(), "p50", "us"),
            stored("128B", 128),
            stored("1KiB", 1 << 10));

    /** A benchmark whose figure is events a second. */
    public static Workload rate(String name, Class<?> benchmark) {
        return new Workload(name, benchmark, Map.of(), DELIVERIES, "events/s");
    }

    /** The compared workloads with these names or beginnings of names, such as {@code latency}. */
    public static List<Workload> named(List<String> names) {
        for (String name : names) {
            if (COMPARED.stream().noneMatch(workload -> workload.name.startsWith(name))) {
                throw new IllegalArgumentException("no workload is called " + name + "; there are "
                        + COMPARED.stream().map(Workload::name).toList());
            }
        }
        return COMPARED.stream()
                .filter(workload -> names.stream().anyMatch(workload.name::startsWith))
                .toList();
    }

    /** Its name and its unit. */
    public String title() {
        return name + ", " + unit;
    }

    /** Whether less is better. */
    public boolean isLatency() {
        return unit.equals("us");
    }

    /** Whether it needs a contender that keeps events on disk. */
    public boolean isStored() {
        return benchmark == StoredBenchmark.class;
    }

    /** Whether this contender can run it. */
    public boolean suits(String contender) {
        if (isStored()) {
            return StoredContenders.COMPARED.contains(contender);
        }
        if (benchmark == RequestBenchmark.class) {
            return Contenders.WITH_REQUESTS.contains(contender);
        }
        if (benchmark == MixedBenchmark.class && Contenders.LIMITS.contains(contender)) {
            return false;
        }
        return Contenders.COMPARED.contains(contender) || Contenders.VARIANTS.contains(contender);
    }

    private static Workload stored(String label, int size) {
        return new Workload(
                "stored-" + label,
                StoredBenchmark.class,
                Map.of("size", Integer.toString(size)),
                DELIVERIES,
                "events/s");
    }

    private static Workload throughput(String label, int size) {
        return new Workload(
                "throughput-" + label,
                ThroughputBenchmark.class,
                Map.of("size", Integer.toString(size)),
                DELIVERIES,
                "events/s");
    }
}
