package dev.sluice.bench.jmh;

import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * Events of 128 bytes on a timetable, while another client streams 1 MiB ones to a third, also on a timetable. One call
 * takes a whole iteration. {@link OneWay} reports the small events' latency, from the time at which each was due.
 */
public class MixedBenchmark extends FlowBenchmark {
    private static final int SMALL_PER_SECOND = 2_000;
    private static final int LARGE_PER_SECOND = 100;

    /** The measured rate would hardly get the code compiled. */
    private static final int SMALL_PER_SECOND_IN_WARM_UP = 20_000;

    @Param({"sluice-unix", "sluice-tcp", "sluice-direct", "jeromq", "nats", "redis"})
    public String contender = "";

    @SuppressWarnings("NullAway.Init")
    private Flow large;

    // Publishing and the wait for the last arrival order these between the two threads.
    private Timetable small = new Timetable(0, 0, 1);
    private int arrived;

    @Override
    Flow open(Resources owner) throws Exception {
        Contender bus = Contenders.start(contender, owner);
        large = new Flow(bus.anotherPublisher(), "big", 1);
        large.use(Load.encoded(1 << 20), () -> {});
        var opened = new Flow(bus, 1);
        opened.use(Load.encoded(128), () -> OneWay.record(System.nanoTime() - small.dueNanos(arrived++)));
        return opened;
    }

    @Benchmark
    public void deliver(IterationParams iteration, Flood flood)
            throws IOException, ExecutionException, InterruptedException {
        long startNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(5);
        long endNanos = flood.endNanos();
        boolean warmingUp = iteration.getType() == IterationType.WARMUP;
        small = new Timetable(startNanos, endNanos, warmingUp ? SMALL_PER_SECOND_IN_WARM_UP : SMALL_PER_SECOND);
        arrived = 0;
        Future<?> stream = Daemon.submit(
                "large-events", () -> large.follow(new Timetable(startNanos, endNanos, LARGE_PER_SECOND)));
        flow.follow(small);
        stream.get();
    }
}
