package dev.sluice.bench.compare;

import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.contender.StoredContenders;
import dev.sluice.bench.race.Race;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import dev.sluice.bench.race.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A comparison as Markdown: medians, ranges, the ratios against the targets, and who did not finish. */
final class Report {
    private Report() {}

    static String markdown(Race race, List<Workload> workloads, List<String> contenders, List<String> notes) {
        var parts = new ArrayList<String>();
        parts.add("%s %s, %d cores, JDK %s"
                .formatted(
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("java.version")));
        for (List<Workload> kind : List.of(select(workloads, false), select(workloads, true))) {
            if (!kind.isEmpty()) {
                parts.add(grid("Median", race, kind, contenders, Report::median));
                parts.add(grid("Range", race, kind, contenders, Report::range));
            }
        }
        if (!select(workloads, true).isEmpty()) {
            parts.add(StoredContenders.POLICIES);
        }
        Table verdicts = verdicts(race, workloads);
        if (verdicts.hasRows()) {
            parts.add(verdicts.toString());
        }
        parts.addAll(notes);
        return String.join("\n\n", parts);
    }

    /** The tables that the manual takes from a whole comparison, by name. Its chart shows the ranges. */
    static Map<String, String> forManual(Race race) {
        List<Workload> all = Workload.COMPARED;
        return Map.of(
                "medians", grid("Median", race, select(all, false), Contenders.ALL_COMPARED, Report::median),
                "stored", grid("Median", race, select(all, true), Contenders.ALL_COMPARED, Report::median),
                "targets", verdicts(race, all).toString(),
                "summary", summary(race));
    }

    private static String summary(Race race) {
        var table = new Table("", "Sluice, Unix socket", "JeroMQ, TCP", "NATS, TCP", "Redis, Unix socket");
        for (List<String> line : List.of(
                List.of("throughput-128B", "128 B, events/s"),
                List.of("throughput-1MiB", "1 MiB, events/s"),
                List.of("latency-p50", "Median latency, µs"))) {
            table.add(
                    line.get(1),
                    Stream.of(Target.UNIX, "jeromq", "nats", "redis").map(name -> race.row(line.get(0), name)
                            .map(Report::median)
                            .orElse("none")));
        }
        return table.toString();
    }

    private static Table verdicts(Race race, List<Workload> workloads) {
        var table = new Table("Workload", "Sluice as", "Best peer", "Ratio", "Target", "Verdict");
        for (Workload workload : workloads) {
            Target.ALL.stream()
                    .filter(target -> target.workload().equals(workload.name()))
                    .flatMap(target -> target.judge(race, workload).stream())
                    .forEach(cells -> table.add(cells.toArray(String[]::new)));
        }
        return table;
    }

    /** A cell is empty where a contender cannot do the work. */
    private static String grid(
            String title, Race race, List<Workload> workloads, List<String> all, Function<Row, String> cell) {
        List<String> contenders = all.stream()
                .filter(name -> workloads.stream().anyMatch(workload -> workload.suits(name)))
                .toList();
        var table = new Table(title, contenders.stream());
        for (Workload workload : workloads) {
            table.add(workload.title(), contenders.stream().map(name -> race.row(workload.name(), name)
                    .map(cell)
                    .orElse(workload.suits(name) ? "none" : "")));
        }
        return table.toString();
    }

    private static List<Workload> select(List<Workload> workloads, boolean stored) {
        return workloads.stream()
                .filter(workload -> workload.isStored() == stored)
                .toList();
    }

    private static String median(Row row) {
        return Table.figure(row.median());
    }

    private static String range(Row row) {
        return Table.figure(row.min()) + "-" + Table.figure(row.max());
    }
}
