package dev.sluice.bench.jmh;

import dev.sluice.Bus;
import dev.sluice.SubscribeOptions;
import dev.sluice.bench.contender.SluiceContender;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Sluice's events a second at 128 bytes, beside subscriptions that share most of the tag and never match. */
public class RoutingBenchmark extends FlowBenchmark {
    @Param({"0", "5000"})
    public int bystanders;

    /** What follows {@code job/<n>/ret/} in their patterns. */
    @Param({"agent-00042", "*"})
    public String ending = "";

    @Override
    Flow open(Resources owner) throws Exception {
        SluiceHub hub = SluiceHub.unix(owner, "");
        Bus bus = hub.connect(owner);
        CompletableFuture.allOf(IntStream.range(0, bystanders)
                        .mapToObj(n -> SubscribeOptions.of("job/20260101120000" + (200_000 + n) + "/ret/" + ending))
                        .map(options -> bus.subscribeAsync(options, event -> {}))
                        .toArray(CompletableFuture<?>[]::new))
                .get(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        var opened = new Flow(new SluiceContender(owner, hub), 1);
        opened.use(Load.encoded(128), () -> {});
        return opened;
    }

    @Benchmark
    public void deliver(Flood flood) throws IOException {
        flood.deliveries += flow.flood(flood.endNanos());
    }
}
