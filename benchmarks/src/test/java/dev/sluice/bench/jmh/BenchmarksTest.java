package dev.sluice.bench.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

@Tag("long")
class BenchmarksTest {
    private static final String STORED = "(Stored|Acknowledgement)Benchmark";
    private static final String BUSES_ONLY = "(Mixed|Request)Benchmark";

    @Test
    void eachBenchmarkWithoutAStoreRunsForAMoment() throws Exception {
        runForAMoment(new OptionsBuilder().exclude(STORED).exclude(BUSES_ONLY).param("contender", "relay"), 6);
    }

    @Test
    void eachBenchmarkThatNeedsABusRunsForAMoment() throws Exception {
        runForAMoment(new OptionsBuilder().include(BUSES_ONLY).param("contender", "sluice-unix"), 2);
    }

    @Test
    void eachBenchmarkWithAStoreRunsForAMoment() throws Exception {
        runForAMoment(
                new OptionsBuilder()
                        .include(STORED)
                        .param("contender", "sync-loop")
                        .param("sync", "always"),
                2);
    }

    private static void runForAMoment(ChainedOptionsBuilder options, int benchmarks) throws Exception {
        Collection<RunResult> results = new Runner(options.param("size", "1024")
                        .param("bystanders", "50")
                        .param("ending", "*")
                        .param("clients", "2")
                        .forks(0)
                        .warmupIterations(0)
                        .measurementIterations(2)
                        .measurementTime(TimeValue.milliseconds(20))
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run();

        assertThat(results).hasSize(benchmarks).allSatisfy(result -> assertThat(
                        result.getPrimaryResult().getScore())
                .isPositive());
    }
}
