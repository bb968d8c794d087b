package dev.sluice.bench.race;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Markdown table whose columns also line up in a terminal. The first is aligned left and the others right. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    /** Starts with the headings. */
    public Table(String... headings) {
        add(headings);
    }

    /** Starts with the first column's heading, and those of the others. */
    public Table(String first, Stream<String> others) {
        add(first, others);
    }

    /** Adds a row from its first cell and the others. */
    public void add(String first, Stream<String> others) {
        rows.add(Stream.concat(Stream.of(first), others).toList());
    }

    /** Whether it has more than headings. */
    public boolean hasRows() {
        return rows.size() > 1;
    }

    /** Adds a row with a cell for each heading. */
    public void add(String... cells) {
        rows.add(List.of(cells));
    }

    /** Three significant digits, with k for thousands from 10,000 on and M for millions. */
    public static String figure(double value) {
        if (!Double.isFinite(value)) {
            return "n/a";
        }
        BigDecimal rounded = new BigDecimal(value, new MathContext(3));
        int shift = rounded.doubleValue() >= 1e6 ? 6 : rounded.doubleValue() >= 1e4 ? 3 : 0;
        return rounded.movePointLeft(shift).stripTrailingZeros().toPlainString()
                + (shift == 6 ? "M" : shift == 3 ? "k" : "");
    }

    /** Two decimals. */
    public static String decimal(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    /** Bytes as MiB. */
    public static String mebibytes(double bytes) {
        return figure(bytes / (1 << 20));
    }

    @Override
    public String toString() {
        List<String> lines = rows.stream().map(this::line).collect(Collectors.toCollection(ArrayList::new));
        List<String> rules = new ArrayList<>(Collections.nCopies(rows.get(0).size(), ""));
        for (int column = 0; column < rules.size(); column++) {
            rules.set(column, "-".repeat(width(column) - 1) + (column == 0 ? "-" : ":"));
        }
        lines.add(1, line(rules));
        return String.join("\n", lines);
    }

    private String line(List<String> cells) {
        return IntStream.range(0, cells.size())
                .mapToObj(column -> {
                    String padding =
                            " ".repeat(width(column) - cells.get(column).length());
                    return column == 0 ? cells.get(column) + padding : padding + cells.get(column);
                })
                .collect(Collectors.joining(" | ", "| ", " |"));
    }

    private int width(int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).reduce(3, Math::max);
    }
}
