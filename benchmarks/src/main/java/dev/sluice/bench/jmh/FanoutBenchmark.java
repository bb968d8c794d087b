package dev.sluice.bench.jmh;

import dev.sluice.bench.process.Resources;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;

/** Deliveries a second from one publisher to eight subscribers, each a client of its own, at 128 bytes. */
public class FanoutBenchmark extends ContestBenchmark {

    @Override
    Flow open(Resources owner) throws Exception {
        return flowOf(owner, 8, Load.encoded(128), () -> {});
    }

    @Benchmark
    public void deliver(Flood flood) throws IOException {
        flood.deliveries += flow.flood(flood.endNanos());
    }
}
