package dev.sluice.bench.compare;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.contender.StoredContenders;
import dev.sluice.bench.race.Commands;
import dev.sluice.bench.race.Effort;
import dev.sluice.bench.race.Entrant;
import dev.sluice.bench.race.Race;
import dev.sluice.bench.race.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command behind {@code benchmarks/compare}. */
@Command(
        name = "compare",
        sortOptions = false,
        description = "Runs Sluice and its peers on the same work, in turns. Exits with 1 if a contender failed.",
        footer = {
            "",
            "A peer whose server is not installed is left out. These go after --jvm=:",
            "-Dsluice.bench.window=BYTES       what may be on its way; 8 MiB",
            "-Dsluice.bench.settings=SETTINGS  more settings for Sluice, such as sndbuf=1MiB",
            "-Dsluice.bench.disk=DIR           where stores go; /var/tmp"
        })
public final class Compare implements Callable<Integer> {
    @Option(
            names = "--quick",
            description = "Half the warm-up and half the turns: about fourteen minutes, not twenty-five.")
    boolean quick;

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Only these, or those that begin so: throughput-128B, -1KiB, -64KiB, -1MiB, fanout-8,"
                    + " map-roundtrip, latency-p50, latency-p99, mixed-p99, request-p50, stored-128B, stored-1KiB.")
    List<String> workloadNames = List.of("");

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            description = "Only these: ${DEFAULT-VALUE}. There are also sluice-nio and sluice-tls.")
    List<String> contenders = Contenders.ALL_COMPARED;

    @Mixin
    Effort effort = new Effort();

    @Option(names = "--output", paramLabel = "DIR", description = "Where compare.json, .md and .svg go.")
    Path output = Path.of(System.getProperty("sluice.bench.output", "target"));

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    /** Runs the command. */
    public static void main(String[] arguments) {
        System.exit(Commands.execute(new Compare(), arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> names = contenders.stream().distinct().toList();
        names.forEach(Contenders::requireKnown);
        List<Workload> workloads = Workload.named(workloadNames).stream()
                .filter(workload -> names.stream().anyMatch(workload::suits))
                .toList();
        if (workloads.isEmpty()) {
            throw new IllegalArgumentException("none of " + names + " runs " + workloadNames + "; requests take "
                    + Contenders.WITH_REQUESTS + ", the stored workloads " + StoredContenders.COMPARED
                    + ", and the others " + Contenders.COMPARED);
        }
        var notes = new ArrayList<String>();
        var entrants = new ArrayList<Entrant>();
        for (String name : names) {
            Contenders.missingProgram(name)
                    .ifPresentOrElse(
                            program -> notes.add("Left out " + name + ": " + program + " is not installed."),
                            () -> entrants.add(Entrant.contender(name, name, effort.racer())));
        }
        notes.forEach(System.err::println);
        Files.createDirectories(output);

        Race race = Race.run(
                workloads,
                workload -> entrants.stream()
                        .filter(entrant -> workload.suits(entrant.name()))
                        .toList(),
                effort.pace(!quick));

        race.failures().forEach(failure -> notes.add("FAILED " + failure));
        String report = Report.markdown(race, workloads, names, notes);
        System.out.println(report);
        Files.writeString(output.resolve("compare.md"), report + "\n");
        Files.writeString(output.resolve("compare.svg"), Chart.svg(race, workloads));
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(output.resolve("compare.json").toFile(), race.rows());
        System.err.println("wrote compare.json, compare.md and compare.svg in " + output);
        return race.failures().isEmpty() ? 0 : 1;
    }
}
