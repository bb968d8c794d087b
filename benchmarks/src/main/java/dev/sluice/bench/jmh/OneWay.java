package dev.sluice.bench.jmh;

import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** A JMH profiler that adds {@code p50} and {@code p99} to each iteration of a benchmark that times single events. */
public final class OneWay implements InternalProfiler {
    private static final Recorder NANOS = new Recorder(3);

    static void record(long nanos) {
        NANOS.recordValue(nanos);
    }

    @Override
    public String getDescription() {
        return "Percentiles of the time from the publish to the receiver";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        NANOS.reset();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        Histogram nanos = NANOS.getIntervalHistogram();
        return nanos.getTotalCount() == 0 ? List.of() : List.of(percentile(nanos, 50), percentile(nanos, 99));
    }

    private static ScalarResult percentile(Histogram nanos, int percent) {
        return new ScalarResult("p" + percent, nanos.getValueAtPercentile(percent) / 1e3, "us", AggregationPolicy.AVG);
    }
}
