package dev.sluice.bench.race;

import dev.sluice.bench.jmh.OneWay;
import dev.sluice.bench.process.Parent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * An entrant's JVM. It is JMH's fork, and this profiler makes each iteration wait for a word from the parent and
 * answers it with its secondary results, as {@code name=figure} pairs.
 */
public final class Turns implements InternalProfiler {
    /** Takes JMH's own arguments. */
    public static void main(String[] arguments) {
        System.setProperty("jmh.ignoreLock", "true"); // The race sees to it that only one JMH runs at a time.
        Parent.serve(() -> new Runner(new OptionsBuilder()
                        .parent(new CommandLineOptions(arguments))
                        .forks(0)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .addProfiler(Turns.class) // Profilers stop in reverse, so this one sees the next one's results.
                        .addProfiler(OneWay.class)
                        .build())
                .run());
    }

    static List<String> arguments(Workload workload, Entrant entrant, Pace pace) {
        var arguments = new ArrayList<String>();
        arguments.add(Pattern.quote(workload.benchmark().getName() + "."));
        arguments.addAll(List.of("-wi", Integer.toString(pace.warmupRounds())));
        arguments.addAll(List.of("-w", pace.warmupTurn().toMillis() + "ms"));
        arguments.addAll(List.of("-i", Integer.toString(pace.rounds())));
        arguments.addAll(List.of("-r", pace.turn().toMillis() + "ms"));
        for (Map<String, String> parameters : List.of(workload.parameters(), entrant.parameters())) {
            parameters.forEach((name, value) -> arguments.addAll(List.of("-p", name + "=" + value)));
        }
        return arguments;
    }

    static double figureIn(String answer, String name) {
        return Pattern.compile("\\b" + name + "=(\\S+)")
                .matcher(answer)
                .results()
                .mapToDouble(match -> Double.parseDouble(match.group(1)))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("a turn gave no " + name + ", only " + answer));
    }

    @Override
    public String getDescription() {
        return "Takes turns with other JVMs";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        try {
            Parent.question();
        } catch (InterruptedException e) {
            throw new IllegalStateException("interrupted while waiting for a turn", e);
        }
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        // A benchmark that failed leaves no result, and JMH is about to throw its exception.
        if (!result.getRawPrimaryResults().isEmpty()) {
            Parent.answer(result.getSecondaryResults().values().stream()
                    .map(figure -> figure.getLabel() + "=" + figure.getScore())
                    .collect(Collectors.joining(" ")));
        }
        return List.of();
    }
}
