package dev.sluice.bench.jmh;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import dev.sluice.bench.contender.Contender;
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
        var opened = new Flow(new ChangingTags(hub.connect(owner), hub.connect(owner)), 1);
        opened.use(Load.encoded(128), () -> {});
        return opened;
    }

    @Benchmark
    public void deliver(Flood flood) throws IOException {
        flood.deliveries += flow.flood(flood.endNanos());
    }

    /** Gives each event another tag than the last, since the hub searches its index only once for a run of one tag. */
    private static final class ChangingTags implements Contender {
        private static final String STEM = TAG.substring(0, TAG.lastIndexOf('/') + 1);

        private final String[] tags =
                IntStream.range(10, 26).mapToObj(n -> STEM + "agent-000" + n).toArray(String[]::new);
        private final Bus publisher;
        private final Bus subscriber;
        private int next;

        ChangingTags(Bus publisher, Bus subscriber) {
            this.publisher = publisher;
            this.subscriber = subscriber;
        }

        @Override
        public void subscribe(Receiver receiver) {
            subscriber.subscribe(STEM + "*", SluiceContender.handlerFor(receiver));
        }

        @Override
        public void publish(byte[] payload) {
            next = (next + 1) % tags.length;
            publisher.publish(tags[next], Payload.wrap(payload));
        }
    }
}
