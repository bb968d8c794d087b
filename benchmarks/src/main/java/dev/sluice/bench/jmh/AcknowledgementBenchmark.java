package dev.sluice.bench.jmh;

import dev.sluice.bench.contender.StoredContenders;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;

/** One event of 128 bytes to a log on disk, from the publish until the publisher knows that it was accepted. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class AcknowledgementBenchmark extends FlowBenchmark {
    @Param({"sluice-unix", "redis-streams", "sync-loop"})
    public String contender = "";

    @Param(StoredContenders.ALWAYS)
    public String sync = "";

    @Override
    Flow open(Resources owner) throws Exception {
        var opened = new Flow(StoredContenders.start(contender, sync, owner), 0);
        opened.use(Load.encoded(128), () -> {});
        return opened;
    }

    @Benchmark
    public void acknowledge() throws IOException {
        long departure = System.nanoTime();
        flow.publish();
        flow.awaitAcknowledged();
        OneWay.record(System.nanoTime() - departure);
    }
}
