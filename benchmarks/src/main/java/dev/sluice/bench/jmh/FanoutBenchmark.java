package dev.sluice.bench.jmh;

import dev.sluice.bench.process.Resources;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Deliveries a second from one publisher to eight subscribers, each a client of its own, at 128 bytes. */
public class FanoutBenchmark extends ContestBenchmark {
    private static final int SUBSCRIBERS = 8;

    @Override
    Flow open(Resources owner) throws Exception {
        return flowOf(owner, SUBSCRIBERS, Load.encoded(128), () -> {});
    }

    @Benchmark
    @OperationsPerInvocation(SUBSCRIBERS)
    public void deliver() throws IOException {
        flow.awaitNextArrival();
    }
}
