package dev.sluice.bench.compare;

import dev.sluice.bench.contender.StoredContenders;
import dev.sluice.bench.race.Race;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import dev.sluice.bench.race.Workload;
import java.util.ArrayList;
import java.util.List;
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
        addGrids(
                parts,
                race,
                workloads.stream().filter(workload -> !workload.isStored()).toList(),
                contenders);
        List<Workload> stored = workloads.stream().filter(Workload::isStored).toList();
        addGrids(parts, race, stored, contenders);
        if (!stored.isEmpty()) {
            parts.add(StoredContenders.POLICIES);
        }
        List<List<String>> verdicts = workloads.stream()
                .flatMap(workload -> Target.ALL.stream()
                        .filter(target -> target.workload().equals(workload.name()))
                        .flatMap(target -> target.judge(race, workload).stream()))
                .toList();
        if (!verdicts.isEmpty()) {
            var table = new Table("Workload", "Sluice as", "Best peer", "Ratio", "Target", "Verdict");
            verdicts.forEach(cells -> table.add(cells.toArray(String[]::new)));
            parts.add(table.toString());
        }
        parts.addAll(notes);
        return String.join("\n\n", parts);
    }

    /** Adds the medians and the ranges of some workloads. A cell is empty where a contender cannot do the work. */
    private static void addGrids(List<String> parts, Race race, List<Workload> workloads, List<String> all) {
        if (!workloads.isEmpty()) {
            List<String> contenders = all.stream()
                    .filter(name -> workloads.stream().anyMatch(workload -> workload.suits(name)))
                    .toList();
            parts.add(grid("Median", race, workloads, contenders, row -> Table.figure(row.median())));
            parts.add(grid(
                    "Range",
                    race,
                    workloads,
                    contenders,
                    row -> Table.figure(row.min()) + "-" + Table.figure(row.max())));
        }
    }

    private static String grid(
            String title, Race race, List<Workload> workloads, List<String> contenders, Function<Row, String> cell) {
        var table =
                new Table(Stream.concat(Stream.of(title), contenders.stream()).toArray(String[]::new));
        for (Workload workload : workloads) {
            Stream<String> cells = contenders.stream()
                    .map(name -> race.row(workload.name(), name).map(cell).orElse(workload.suits(name) ? "none" : ""));
            table.add(Stream.concat(Stream.of(workload.name() + ", " + workload.unit()), cells)
                    .toArray(String[]::new));
        }
        return table.toString();
    }
}
