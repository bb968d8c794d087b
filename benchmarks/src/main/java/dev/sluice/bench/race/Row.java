package dev.sluice.bench.race;

import java.util.List;

/**
 * One entrant's figures for one workload, over all its measured turns.
 *
 * @param workload the workload's name
 * @param contender the entrant's name
 * @param median the median turn
 * @param min the lowest
 * @param max the highest
 * @param unit their unit
 */
public record Row(String workload, String contender, double median, double min, double max, String unit) {
    /** Sums up one or more figures. */
    public static Row of(String workload, String contender, List<Double> figures, String unit) {
        List<Double> sorted = figures.stream().sorted().toList();
        int last = sorted.size() - 1;
        double median = (sorted.get(last / 2) + sorted.get((last + 1) / 2)) / 2;
        return new Row(workload, contender, median, sorted.get(0), sorted.get(last), unit);
    }

    /** The median, with the range after it. */
    public String withRange() {
        return Table.figure(median) + " (" + Table.figure(min) + "-" + Table.figure(max) + ")";
    }
}
