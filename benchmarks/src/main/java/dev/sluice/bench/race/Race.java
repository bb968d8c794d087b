package dev.sluice.bench.race;

import dev.sluice.bench.process.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Entrants that have run workloads side by side. They stay warm and take short turns, so that whatever else the machine
 * does hits all alike.
 *
 * @param rows the figures of each entrant that finished a workload
 * @param failures the workload, the entrant and the cause, for each that did not
 */
public record Race(List<Row> rows, List<String> failures) {
    /** Runs the workloads one after another, each with its entrants, and reports progress on stderr. */
    public static Race run(List<Workload> workloads, Function<Workload, List<Entrant>> entrants, Pace pace)
            throws InterruptedException {
        var race = new Race(new ArrayList<>(), new ArrayList<>());
        var runs = workloads.stream()
                .collect(Collectors.groupingBy(
                        workload -> List.of(workload.benchmark(), workload.parameters()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<Workload> figuresOfOneRun : runs.values()) {
            race.runOnce(figuresOfOneRun, entrants.apply(figuresOfOneRun.get(0)), pace);
        }
        return race;
    }

    /** An entrant's row, unless it failed or did not take part. */
    public Optional<Row> row(String workload, String entrant) {
        return rows.stream()
                .filter(row ->
                        row.workload().equals(workload) && row.contender().equals(entrant))
                .findFirst();
    }

    private void runOnce(List<Workload> workloads, List<Entrant> entrants, Pace pace) throws InterruptedException {
        String title = workloads.stream().map(Workload::name).collect(Collectors.joining(", "));
        System.err.println("running " + title);
        try (var resources = new Resources()) {
            List<Lane> lanes = entrants.stream()
                    .map(entrant -> resources.add(new Lane(workloads.get(0), entrant, pace)))
                    .toList();
            var order = new ArrayList<>(lanes);
            for (int fork = 0; fork < pace.forks(); fork++) {
                for (int round = 0; round < pace.warmupRounds() + pace.rounds(); round++) {
                    for (Lane lane : order) {
                        lane.takeTurn(round);
                    }
                    Collections.rotate(order, -1);
                }
            }
            lanes.forEach(lane -> System.err.println(lane.history()));
            lanes.forEach(lane -> lane.failure().ifPresent(failure -> failures.add(title + ": " + failure)));
            for (Workload workload : workloads) {
                lanes.stream().filter(lane -> lane.failure().isEmpty()).forEach(lane -> rows.add(lane.row(workload)));
            }
        }
    }
}
