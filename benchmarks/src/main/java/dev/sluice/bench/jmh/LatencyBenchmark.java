package dev.sluice.bench.jmh;

import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/**
 * One event of 128 bytes in flight. JMH's own score includes waking the publisher once the event has arrived;
 * {@link OneWay} reports the time from the publish to the receiver alone.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class LatencyBenchmark extends ContestBenchmark {
    private volatile long arrival;

    @Override
    Flow open(Resources owner) throws Exception {
        return flowOf(owner, 1, Load.encoded(128), () -> arrival = System.nanoTime());
    }

    @Benchmark
    public void deliver() throws IOException {
        long departure = System.nanoTime();
        flow.publish();
        flow.drain();
        OneWay.record(arrival - departure);
    }
}
