package dev.sluice.bench.jmh;

import dev.sluice.bench.contender.StoredContenders;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Events a second through a log on disk, each acknowledged to its publisher and delivered to one subscriber. */
public class StoredBenchmark extends FlowBenchmark {
    @Param({"sluice-unix", "sluice-tcp", "jetstream", "redis-streams"})
    public String contender = "";

    @Param(StoredContenders.EACH_SECOND)
    public String sync = "";

    @Param({"128", "1024"})
    public int size;

    @Override
    Flow open(Resources owner) throws Exception {
        var opened = new Flow(StoredContenders.start(contender, sync, owner), 1);
        opened.use(Load.encoded(size), () -> {});
        return opened;
    }

    @Benchmark
    public void deliver(Flood flood) throws IOException {
        flood.deliveries += flow.flood(flood.endNanos());
        flow.awaitAcknowledged();
    }
}
