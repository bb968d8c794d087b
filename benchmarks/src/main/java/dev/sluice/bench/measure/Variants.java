package dev.sluice.bench.measure;

import static dev.sluice.bench.contender.StoredContenders.ALWAYS;
import static dev.sluice.bench.contender.StoredContenders.EACH_SECOND;

import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.jmh.AcknowledgementBenchmark;
import dev.sluice.bench.jmh.PublishersBenchmark;
import dev.sluice.bench.jmh.RoutingBenchmark;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.race.Effort;
import dev.sluice.bench.race.Entrant;
import dev.sluice.bench.race.Pace;
import dev.sluice.bench.race.Race;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import dev.sluice.bench.race.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The measurements that race Sluice against itself, or against the limit of its disk. The first entrant of each is the baseline. */
final class Variants {
    static final List<String> NAMES = List.of("publishers", "routing", "io", "tls", "sync", "ack", "jdk");

    private static final List<Workload> SAMPLE =
            Workload.named(List.of("throughput-128B", "throughput-1MiB", "latency-p50"));

    private final Effort effort;
    private final Pace pace;
    private final List<Path> jdks;

    Variants(Effort effort, List<Path> jdks) {
        for (Path jdk : jdks) {
            if (!Files.isExecutable(jdk.resolve("bin/java"))) {
                throw new IllegalArgumentException("--jdk is " + jdk + ", which has no bin/java; give a JDK's home");
            }
        }
        this.effort = effort;
        this.pace = effort.pace(false);
        this.jdks = jdks;
    }

    String run(String name) throws IOException, InterruptedException {
        return switch (name) {
            case "publishers" ->
                race(
                        List.of(Workload.rate("throughput-128B", PublishersBenchmark.class)),
                        List.of(
                                publishers("1 thread", 1, 1),
                                publishers("8 threads on 1 client", 8, 1),
                                publishers("8 clients", 8, 8)));
            case "routing" ->
                race(
                        List.of(Workload.rate("throughput-128B", RoutingBenchmark.class)),
                        List.of(
                                routing("no other subscription", 0, "*"),
                                routing("5,000 exact tags", 5000, "agent-00042"),
                                routing("5,000 of `job/<n>/ret/*`", 5000, "*")));
            case "io" -> race(SAMPLE, List.of(sluice("native", "sluice-unix"), sluice("NIO", "sluice-nio")));
            case "tls" -> race(SAMPLE, List.of(sluice("TCP", "sluice-tcp"), sluice("TLS", "sluice-tls")));
            case "sync" -> race(Workload.named(List.of("stored")), syncingAlways());
            case "ack" -> {
                List<Entrant> entrants = syncingAlways();
                addStored(entrants, "Sluice, sync=1s", "sluice-unix", EACH_SECOND);
                addStored(entrants, "Redis, appendfsync everysec", "redis-streams", EACH_SECOND);
                addStored(entrants, "JetStream, default sync", "jetstream", EACH_SECOND);
                yield race(List.of(acknowledgement("p50"), acknowledgement("p99")), entrants);
            }
            case "jdk" -> jdks.isEmpty() ? "Left out: name another JDK with --jdk." : race(SAMPLE, onEachJdk());
            default -> throw new IllegalArgumentException("nothing is called " + name + "; there are " + NAMES);
        };
    }

    private List<Entrant> syncingAlways() {
        var entrants = new ArrayList<Entrant>();
        addStored(entrants, "a bare write-and-sync loop", "sync-loop", ALWAYS);
        addStored(entrants, "Sluice, sync=always", "sluice-unix", ALWAYS);
        addStored(entrants, "Redis, appendfsync always", "redis-streams", ALWAYS);
        return entrants;
    }

    private void addStored(List<Entrant> entrants, String name, String contender, String sync) {
        Contenders.missingProgram(contender)
                .ifPresentOrElse(
                        program -> System.err.println("Left out " + name + ": " + program + " is not installed."),
                        () -> entrants.add(
                                new Entrant(name, Map.of("contender", contender, "sync", sync), effort.racer())));
    }

    private static Workload acknowledgement(String percentile) {
        return new Workload("ack-" + percentile, AcknowledgementBenchmark.class, Map.of(), percentile, "us");
    }

    private Entrant publishers(String name, int threads, int clients) {
        return new Entrant(
                name,
                Map.of("clients", Integer.toString(clients), "threads", Integer.toString(threads)),
                effort.racer());
    }

    private Entrant routing(String name, int bystanders, String ending) {
        return new Entrant(name, Map.of("bystanders", Integer.toString(bystanders), "ending", ending), effort.racer());
    }

    private Entrant sluice(String name, String contender) {
        return Entrant.contender(name, contender, effort.racer());
    }

    private List<Entrant> onEachJdk() throws IOException {
        var homes = new ArrayList<>(jdks);
        homes.add(0, Jvm.plain().home());
        var entrants = new ArrayList<Entrant>();
        for (Path home : homes) {
            var release = new Properties();
            try (var file = Files.newBufferedReader(home.resolve("release"))) {
                release.load(file);
            }
            String name = "JDK " + release.getProperty("JAVA_VERSION", "?").replace("\"", "");
            boolean taken = entrants.stream().anyMatch(other -> other.name().equals(name));
            entrants.add(Entrant.contender(taken ? name + " in " + home : name, "sluice-unix", effort.racer(home)));
        }
        return entrants;
    }

    private String race(List<Workload> workloads, List<Entrant> entrants) throws IOException, InterruptedException {
        Race race = Race.run(workloads, workload -> entrants, pace);
        if (!race.failures().isEmpty()) {
            throw new IOException(String.join("; ", race.failures()));
        }
        var table = new Table("Median (range), ratio", workloads.stream().map(Workload::title));
        for (Entrant entrant : entrants) {
            table.add(entrant.name(), workloads.stream().map(workload -> {
                Row row = race.row(workload.name(), entrant.name()).orElseThrow();
                Row baseline = race.row(workload.name(), entrants.get(0).name()).orElseThrow();
                return row.withRange() + ", " + Table.decimal(row.median() / baseline.median());
            }));
        }
        return table.toString();
    }
}
