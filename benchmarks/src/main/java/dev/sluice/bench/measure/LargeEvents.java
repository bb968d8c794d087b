package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.Subscription;
import dev.sluice.bench.contender.SluiceContender;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.jmh.Tally;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Daemon;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A thread that streams 1 MiB events flat out until it is closed, and then checks that all arrived. */
final class LargeEvents implements AutoCloseable {
    private final Tally tally = new Tally((tag, payload) -> {});
    private final long startNanos = System.nanoTime();
    private final Subscription subscription;
    private final Future<?> stream;
    private volatile boolean closed;

    LargeEvents(Bus publisher, Bus subscriber) {
        subscription = subscriber.subscribe("large", SluiceContender.handlerFor(tally));
        Payload payload = Payload.wrap(Load.payload(1 << 20, 0));
        stream = Daemon.submit("large-events", () -> {
            long sent = 0;
            for (; !closed; sent++) {
                publisher.publish("large", payload);
            }
            tally.awaitAll(sent);
        });
    }

    /** Events that have arrived per second so far. */
    double rate() {
        return (double) tally.count() * 1e9 / (double) (System.nanoTime() - startNanos);
    }

    @Override
    public void close() throws ExecutionException, InterruptedException, TimeoutException {
        closed = true;
        stream.get(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        subscription.close();
    }
}
