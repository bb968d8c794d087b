package dev.sluice.bench.compare;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.race.Commands;
import dev.sluice.bench.race.Race;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code benchmarks/document}. A table of the manual stands directly under a comment that names it. */
@Command(
        name = "document",
        sortOptions = false,
        description =
                "Rewrites the manual's tables and chart from compare.json, and from the tables that measure has saved"
                        + " beside it. It measures nothing.")
public final class Document implements Callable<Integer> {
    static final List<String> PAGES = List.of(
            "docs/performance.md",
            "docs/storage.md",
            "docs/guarantees.md",
            "docs/bridges.md",
            "docs/nats.md",
            "README.md");
    private static final Pattern TABLE = Pattern.compile("(?m)^(<!-- table: ([a-z-]+) -->\n)((?:.+\n)*)");

    @Option(names = "--from", paramLabel = "DIR", description = "Where compare and measure wrote their output.")
    Path from = Path.of(System.getProperty("sluice.bench.output", "target"));

    @Option(names = "--project", paramLabel = "DIR", hidden = true)
    Path project = Path.of("..");

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    /** Runs the command. */
    public static void main(String[] arguments) {
        System.exit(Commands.execute(new Document(), arguments));
    }

    @Override
    public Integer call() throws IOException {
        Race race = wholeComparison(from.resolve("compare.json"));
        Map<String, String> compared = Report.forManual(race);
        for (String page : PAGES) {
            Path file = project.resolve(page);
            Matcher table = TABLE.matcher(Files.readString(file));
            var text = new StringBuilder();
            while (table.find()) {
                String name = table.group(2);
                String body = compared.containsKey(name) ? compared.get(name) + "\n" : measured(name, table.group(3));
                table.appendReplacement(text, Matcher.quoteReplacement(table.group(1) + body));
            }
            Files.writeString(file, table.appendTail(text));
        }
        Files.writeString(project.resolve("docs/compare.svg"), Chart.svg(race, Workload.COMPARED));
        System.err.println("wrote docs/compare.svg and the tables of " + String.join(", ", PAGES));
        return 0;
    }

    /** A run of a few rows also writes the file, and must not empty the manual's others. */
    private static Race wholeComparison(Path json) throws IOException {
        if (!Files.isRegularFile(json)) {
            throw new IllegalArgumentException(json + " is missing; run benchmarks/compare first");
        }
        var race = new Race(List.of(new ObjectMapper().readValue(json.toFile(), Row[].class)), List.of());
        List<String> missing = Workload.COMPARED.stream()
                .map(Workload::name)
                .filter(name -> race.row(name, Target.UNIX).isEmpty())
                .toList();
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException(
                    json + " has no figure of " + Target.UNIX + " for " + missing + "; run the whole comparison");
        }
        return race;
    }

    private String measured(String name, String present) throws IOException {
        Path saved = from.resolve(name + ".md");
        if (Files.exists(saved)) {
            return Files.readString(saved);
        }
        System.err.println("kept the table " + name + " as it was; benchmarks/measure " + name + " makes a new one");
        return present;
    }
}
