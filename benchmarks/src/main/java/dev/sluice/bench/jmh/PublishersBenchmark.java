package dev.sluice.bench.jmh;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.SluiceContender;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.process.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.ThreadParams;

/** Sluice's events a second at 128 bytes from several threads to one subscriber, paced by the bus alone. */
@State(Scope.Benchmark)
@Fork(1)
@Threads(8)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
public class PublishersBenchmark {
    private static final int BURST = 100;

    /** How many clients the threads are spread over. */
    @Param({"1", "8"})
    public int clients;

    private final Resources resources = new Resources();
    private final List<Bus> buses = new ArrayList<>();
    private final Payload payload = Payload.wrap(Load.payload(128, 0));
    private final Tally tally = new Tally(event -> {});
    private final LongAdder sent = new LongAdder();
    private volatile long settled;

    @Setup
    public void start() throws Exception {
        SluiceHub hub = SluiceHub.unix(resources, "");
        hub.connect(resources).subscribe(Contender.TAG, SluiceContender.handlerFor(tally));
        for (int i = 0; i < clients; i++) {
            buses.add(hub.connect(resources));
        }
    }

    /** Each of n threads is credited with every nth arrival, so that events in a queue earn nothing. */
    @Benchmark
    public void deliver(Share share, ThreadParams thread) {
        share.credited += thread.getThreadCount();
        while (share.arrived < share.credited) {
            Bus bus = buses.get(thread.getThreadIndex() % clients);
            for (int i = 0; i < BURST; i++) {
                bus.publish(Contender.TAG, payload);
            }
            sent.add(BURST);
            share.arrived = tally.count() - settled;
        }
    }

    @TearDown(Level.Iteration)
    public void checkArrivals() {
        settled = sent.sum();
        tally.awaitAll(settled);
    }

    @TearDown
    public void stop() {
        resources.close();
    }

    /** One thread's counts since the iteration began. */
    @State(Scope.Thread)
    public static class Share {
        private long credited;
        private long arrived;

        @Setup(Level.Iteration)
        public void reset() {
            credited = 0;
            arrived = 0;
        }
    }
}
