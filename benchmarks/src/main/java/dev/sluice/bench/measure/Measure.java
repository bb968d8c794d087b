package dev.sluice.bench.measure;

import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.race.Commands;
import dev.sluice.bench.race.Effort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code benchmarks/measure}. */
@Command(
        name = "measure",
        sortOptions = false,
        description = "Measures Sluice alone, and prints a Markdown table for each name. Exits with 1 if one failed.",
        footer = {
            "",
            "fixed-rate   latency at 100,000 events a second, beside the relay",
            "mixed        latency of small events beside a stream of 1 MiB ones",
            "self-send    a handler that publishes to itself, over payload size and sndbuf",
            "allocation   bytes allocated per event",
            "idle         CPU and memory with nothing to do",
            "startup      from JVM start to first event",
            "send         sluice send, and a program that publishes once, from start to exit",
            "soak         1,000 clients on a small hub, some stuck and some sending 1 MiB events",
            "deployment   200 agents with stores and bridges, a master and a group of workers, under random kills",
            "fleet        gathering 100 KB from each of 200 and 2,000 TCP clients; it needs 4,100 descriptors",
            "patterns     the hub's CPU for an event, beside 10,000 subscriptions with early wildcards",
            "scale        the hub's CPU for a delivery, at ten times the subscriptions, clients, groups and store",
            "store-open   from JVM start to a listening hub, on an empty store and on 1 GiB",
            "nats         nats:// beside plain jnats, on one server and on three",
            "",
            "These take turns as compare does, and heed --forks, --rounds, --turn, --warmup and --deadline:",
            "publishers   eight threads on one client, and eight clients",
            "routing      5,000 subscriptions that do not match",
            "io           the native I/O backend against NIO",
            "tls          TLS against TCP",
            "sync         a store with sync=always, beside a bare write-and-sync loop and Redis",
            "ack          the latency of one acknowledged event, under each sync policy",
            "jdk          this JDK against those given with --jdk",
            "",
            "all          all of the above, in about twenty minutes",
            "jmh ARGS...  JMH's own command line, such as: jmh Throughput -p contender=sluice-unix -prof gc"
        })
public final class Measure implements Callable<Integer> {
    private static final Duration DEADLINE = Duration.ofMinutes(5);

    @Parameters(arity = "1..*", paramLabel = "NAME", description = "What to measure; see below.")
    List<String> names = new ArrayList<>();

    @Option(names = "--jdk", paramLabel = "HOME", description = "Another JDK, for jdk.")
    List<Path> jdks = new ArrayList<>();

    @Mixin
    Effort effort = new Effort();

    @Option(names = "--output", paramLabel = "DIR", description = "Where each table is saved, as NAME.md.")
    Path output = Path.of(System.getProperty("sluice.bench.output", "target"));

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    /** Runs the command. */
    public static void main(String[] arguments) {
        System.exit(Commands.execute(new Measure(), arguments));
    }

    @Override
    public Integer call() throws InterruptedException {
        var variants = new Variants(effort, jdks);
        List<String> known =
                Stream.concat(Solo.NAMES.stream(), Variants.NAMES.stream()).toList();
        for (String name : names) {
            if (!known.contains(name) && !name.equals("all")) {
                throw new IllegalArgumentException("nothing is called " + name + "; there are all and " + known);
            }
        }
        int status = 0;
        for (String name : names.contains("all") ? known : names) {
            System.out.println("### " + name + "\n");
            try {
                String table = (Solo.NAMES.contains(name) ? inOwnJvm(name) : variants.run(name)) + "\n";
                System.out.println(table);
                if (!effort.isMoment()) {
                    Files.writeString(Files.createDirectories(output).resolve(name + ".md"), table);
                }
            } catch (IOException e) {
                System.out.println("FAILED " + e.getMessage() + "\n");
                status = 1;
            }
        }
        return status;
    }

    private String inOwnJvm(String name) throws IOException, InterruptedException {
        try (var resources = new Resources()) {
            Child child = effort.unsized()
                    .start(resources, name, Solo.class, List.of(name, Boolean.toString(effort.isMoment())));
            return child.answer(DEADLINE).replace('\t', '\n');
        }
    }
}
