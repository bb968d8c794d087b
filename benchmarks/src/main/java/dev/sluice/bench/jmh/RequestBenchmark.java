package dev.sluice.bench.jmh;

import dev.sluice.Payload;
import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.contender.Tags;
import dev.sluice.bench.process.Resources;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One request of 128 bytes with a new tag, which another client reads and echoes, from the call to its return. */
@State(Scope.Benchmark)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class RequestBenchmark {
    @Param({"sluice-unix", "sluice-tcp", "nats"})
    public String contender = "";

    private final Resources resources = new Resources();
    private final byte[] payload = Load.payload(128, 0);
    private final Payload expected = Payload.wrap(payload);

    @SuppressWarnings("NullAway.Init")
    private Contender bus;

    @SuppressWarnings("NullAway.Init")
    private Tags tags;

    private volatile long answered;

    @Setup
    public void start() throws Exception {
        bus = Contenders.start(contender, resources);
        tags = new Tags("job", bus.separator());
        bus.serveEchoes("job", tag -> Tags.check(tag, answered));
    }

    @Benchmark
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread writes it.
    public void request() throws InterruptedException {
        String tag = tags.next();
        long departure = System.nanoTime();
        Payload reply = bus.request(tag, payload);
        OneWay.record(System.nanoTime() - departure);
        if (!reply.equals(expected)) {
            throw new IllegalStateException("the reply to " + tag + " is not its request");
        }
        answered++;
    }

    @TearDown
    public void stop() {
        resources.close();
    }
}
