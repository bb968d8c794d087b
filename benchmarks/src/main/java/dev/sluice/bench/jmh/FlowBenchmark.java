package dev.sluice.bench.jmh;

import dev.sluice.bench.process.Resources;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The life of a benchmark with one publisher. */
@State(Scope.Benchmark)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
public abstract class FlowBenchmark {
    private final Resources resources = new Resources();

    @SuppressWarnings("NullAway.Init")
    Flow flow;

    abstract Flow open(Resources owner) throws Exception;

    @Setup
    public void start() throws Exception {
        flow = open(resources);
    }

    @TearDown
    public void stop() {
        resources.close();
    }
}
