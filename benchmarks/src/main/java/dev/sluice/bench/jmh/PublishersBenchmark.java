package dev.sluice.bench.jmh;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.SluiceContender;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Sluice's events a second at 128 bytes from several threads to one subscriber, paced by the bus alone. */
@State(Scope.Benchmark)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
public class PublishersBenchmark {
    private static final int BURST = 100;

    @Param("8")
    public int threads;

    /** How many clients the threads are spread over. */
    @Param({"1", "8"})
    public int clients;

    private final Resources resources = new Resources();
    private final List<Bus> buses = new ArrayList<>();
    private final Payload payload = Payload.wrap(Load.payload(128, 0));
    private final Tally tally = new Tally((tag, event) -> {});
    private final LongAdder sent = new LongAdder();

    @Setup
    public void start() throws Exception {
        SluiceHub hub = SluiceHub.unix(resources, "");
        hub.connect(resources).subscribe(Contender.TAG, SluiceContender.handlerFor(tally));
        for (int i = 0; i < clients; i++) {
            buses.add(hub.connect(resources));
        }
    }

    @Benchmark
    public void deliver(Flood flood) throws ExecutionException, InterruptedException {
        long before = sent.sum();
        long endNanos = flood.endNanos();
        var publishers = new ArrayList<Future<?>>();
        for (int i = 0; i < threads; i++) {
            Bus bus = buses.get(i % clients);
            publishers.add(Daemon.submit("publisher-" + i, () -> publishUntil(bus, endNanos)));
        }
        for (Future<?> publisher : publishers) {
            publisher.get();
        }
        tally.awaitAll(sent.sum());
        flood.deliveries += sent.sum() - before;
    }

    @TearDown
    public void stop() {
        resources.close();
    }

    private void publishUntil(Bus bus, long endNanos) {
        do {
            for (int i = 0; i < BURST; i++) {
                bus.publish(Contender.TAG, payload);
            }
            sent.add(BURST);
        } while (System.nanoTime() - endNanos < 0);
    }
}
