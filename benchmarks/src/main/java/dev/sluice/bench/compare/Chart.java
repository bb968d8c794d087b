package dev.sluice.bench.compare;

import static dev.sluice.bench.contender.Contenders.LIMITS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.bench.race.Race;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import dev.sluice.bench.race.Workload;
import java.util.List;

/** A comparison as SVG: a panel of bars for each workload, on its own linear scale from zero. */
final class Chart {
    private static final int PANEL = 440;
    private static final int LABEL = 90;
    private static final int BAR = 280;
    private static final int LINE = 20;
    private static final int TOP = 56;

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    static String svg(Race race, List<Workload> workloads) {
        long contenders = race.rows().stream().collect(groupingBy(Row::workload, counting())).values().stream()
                .reduce(0L, Math::max);
        int panelHeight = LINE * ((int) contenders + 2);
        var chart = new Chart();
        chart.text(
                12,
                20,
                "",
                "Bars are medians, and lines span all turns. Grey marks the limits: a relay that parses nothing, and shared memory.");
        chart.text(12, 36, "", "A bar that ends in an arrow goes beyond its panel.");
        for (int i = 0; i < workloads.size(); i++) {
            Workload workload = workloads.get(i);
            List<Row> rows = race.rows().stream()
                    .filter(row -> row.workload().equals(workload.name()))
                    .toList();
            chart.panel(workload, rows, 12 + i % 2 * PANEL, TOP + i / 2 * panelHeight);
        }
        int height = TOP + (workloads.size() + 1) / 2 * panelHeight;
        return "<svg xmlns='http://www.w3.org/2000/svg' width='" + 2 * PANEL + "' height='" + height
                + "' font-family='sans-serif' font-size='12'>\n<title>Sluice and its peers</title>\n"
                + "<rect width='100%' height='100%' fill='white'/>\n" + chart.svg + "</svg>\n";
    }

    /** The limits can be many times the rest, so they stretch the scale only so far. */
    private void panel(Workload workload, List<Row> rows, int left, int top) {
        double all = rows.stream().mapToDouble(Row::max).max().orElse(1);
        double buses = rows.stream()
                .filter(row -> !LIMITS.contains(row.contender()))
                .mapToDouble(Row::median)
                .max()
                .orElse(all);
        double full = Math.min(all, 1.5 * buses);
        String better = workload.isLatency() ? "less" : "more";
        text(left, top + 12, " font-weight='bold'", workload.title() + " (" + better + " is better)");
        for (int i = 0; i < rows.size(); i++) {
            bar(rows.get(i), full, left, top + (i + 1) * LINE);
        }
    }

    private void bar(Row row, double full, int left, int top) {
        int start = left + LABEL;
        int width = length(row.median(), full);
        int end = start + length(row.max(), full);
        String colour = row.contender().startsWith("sluice")
                ? "#2f7ed8"
                : LIMITS.contains(row.contender()) ? "#c4c4c4" : "#f0a24a";
        text(left, top + 12, "", row.contender());
        String tip = row.median() > full ? "l8 7l-8 7" : "v14";
        svg.append("<path d='M" + start + " " + (top + 1) + "h" + width + tip + "H" + start + "z' fill='" + colour
                + "'/>\n");
        svg.append(
                "<path d='M" + (start + length(row.min(), full)) + " " + (top + 8) + "H" + end + "' stroke='#222'/>\n");
        text(end + 12, top + 12, "", Table.figure(row.median()));
    }

    private static int length(double value, double full) {
        return (int) Math.round(BAR * Math.min(1, value / full));
    }

    /** All text is this program's own, and has no markup in it. */
    private void text(int x, int y, String attributes, String text) {
        svg.append("<text x='" + x + "' y='" + y + "'" + attributes + ">" + text + "</text>\n");
    }
}
