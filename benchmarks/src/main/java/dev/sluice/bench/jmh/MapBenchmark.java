package dev.sluice.bench.jmh;

import dev.sluice.bench.process.Resources;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;

/** Events a second when the publisher encodes a map of eight keys and the subscriber decodes it. */
public class MapBenchmark extends ContestBenchmark {

    @Override
    Flow open(Resources owner) throws Exception {
        return flowOf(owner, 1, Load.maps(), () -> {});
    }

    @Benchmark
    public void deliver(Flood flood) throws IOException {
        flood.deliveries += flow.flood(flood.endNanos());
    }
}
