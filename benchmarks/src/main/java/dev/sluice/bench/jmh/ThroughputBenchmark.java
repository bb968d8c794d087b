package dev.sluice.bench.jmh;

import dev.sluice.bench.process.Resources;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Events a second from one publisher to one subscriber, with payloads encoded beforehand. */
public class ThroughputBenchmark extends ContestBenchmark {
    @Param({"128", "1024", "65536", "1048576"})
    public int size;

    @Override
    Flow open(Resources owner) throws Exception {
        return flowOf(owner, 1, Load.encoded(size), () -> {});
    }

    @Benchmark
    public void deliver(Flood flood) throws IOException {
        flood.deliveries += flow.flood(flood.endNanos());
    }
}
