package dev.sluice.bench.compare;

import dev.sluice.bench.race.Race;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import dev.sluice.bench.race.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What Sluice should reach, as a ratio of its median to that of the best of some peers.
 *
 * @param workload the workload's name
 * @param subject the way of running Sluice
 * @param peers those whose best it is held against
 * @param ratio the least ratio for a rate, and the most for a latency; NaN where it is only shown
 */
record Target(String workload, String subject, List<String> peers, double ratio) {
    static final String UNIX = "sluice-unix";
    private static final String DIRECT = "sluice-direct";

    private static final List<String> PEERS = List.of("jeromq", "nats", "redis");
    private static final List<String> TCP_PEERS = List.of("jeromq", "nats");
    private static final List<String> STORED_PEERS = List.of("jetstream", "redis-streams");

    static final List<Target> ALL = List.of(
            new Target("throughput-128B", UNIX, PEERS, 4),
            new Target("throughput-1KiB", UNIX, PEERS, 2.5),
            new Target("throughput-64KiB", UNIX, PEERS, 1.5),
            new Target("throughput-1MiB", UNIX, PEERS, 1.1),
            new Target("throughput-1MiB", "sluice-tcp", TCP_PEERS, 1),
            new Target("fanout-8", UNIX, PEERS, 3.5),
            new Target("map-roundtrip", UNIX, PEERS, 1.75),
            new Target("latency-p50", UNIX, TCP_PEERS, 0.6),
            new Target("latency-p50", UNIX, List.of("redis"), Double.NaN),
            new Target("latency-p50", DIRECT, PEERS, 1),
            new Target("latency-p99", UNIX, TCP_PEERS, 0.75),
            new Target("latency-p99", UNIX, List.of("redis"), Double.NaN),
            new Target("latency-p99", DIRECT, PEERS, 1.1),
            new Target("mixed-p99", UNIX, PEERS, 1),
            new Target("request-p50", UNIX, List.of("nats"), 0.75),
            new Target("stored-128B", UNIX, STORED_PEERS, 3),
            new Target("stored-1KiB", UNIX, STORED_PEERS, 1.5));

    /** The workload, the subject, the best peer, the ratio, the target and the verdict; empty if there is nothing to compare. */
    Optional<List<String>> judge(Race race, Workload measured) {
        List<Row> rivals = peers.stream()
                .flatMap(peer -> race.row(workload, peer).stream())
                .toList();
        Optional<Row> own = race.row(workload, subject);
        if (own.isEmpty() || rivals.isEmpty()) {
            return Optional.empty();
        }
        int sign = measured.isLatency() ? -1 : 1;
        Row best = rivals.stream()
                .max(Comparator.comparingDouble(row -> sign * row.median()))
                .orElseThrow();
        double reached = own.get().median() / best.median();
        String goal = "none";
        String verdict = "";
        if (!Double.isNaN(ratio)) {
            goal = (measured.isLatency() ? "at most " : "at least ") + Table.decimal(ratio);
            boolean met = sign * reached >= sign * ratio;
            verdict = !met ? "MISSED" : rivals.size() == peers.size() ? "met" : "met, of those that ran";
        }
        return Optional.of(List.of(workload, subject, best.contender(), Table.decimal(reached), goal, verdict));
    }
}
