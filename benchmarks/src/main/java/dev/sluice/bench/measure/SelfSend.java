package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Payload;
import dev.sluice.Subscription;
import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.race.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A handler that publishes each event back to itself, with hub and client in one JVM and one event in flight. */
final class SelfSend {
    private static final List<Integer> SIZES = List.of(1 << 10, 29_000, 350_000, 1 << 20);
    private static final List<String> BUFFERS = List.of("4KiB", "8KiB", "64KiB", "256KiB", "default", "4MiB");

    private SelfSend() {}

    static Table measure(Scale scale) throws Exception {
        var table = new Table("sndbuf: us per event", "1 KiB", "29 KB", "350 KB", "1 MiB");
        row("8KiB", scale.seconds(0.6));
        row("default", scale.seconds(0.6));
        for (String buffer : BUFFERS) {
            table.add(row(buffer, scale.seconds(0.8)));
        }
        return table;
    }

    private static String[] row(String buffer, Duration length) throws Exception {
        try (var resources = new Resources()) {
            String address = "unix:" + resources.directory() + (buffer.equals("default") ? "" : "?sndbuf=" + buffer);
            resources.add(Hub.bind(address));
            Bus bus = resources.add(Bus.connect(address));
            var cells = new ArrayList<>(List.of(buffer));
            for (int size : SIZES) {
                Payload payload = Payload.wrap(Load.payload(size, 0));
                microsPerEvent(bus, payload, length.dividedBy(4));
                cells.add(Table.figure(microsPerEvent(bus, payload, length)));
            }
            return cells.toArray(String[]::new);
        }
    }

    private static double microsPerEvent(Bus bus, Payload payload, Duration length) throws Exception {
        var start = new AtomicLong();
        var events = new AtomicLong();
        var result = new CompletableFuture<Double>();
        try (Subscription subscription = bus.subscribe(Contender.TAG, event -> {
            long elapsed = System.nanoTime() - start.get();
            long count = events.incrementAndGet();
            if (elapsed < length.toNanos()) {
                bus.publish(Contender.TAG, event.payload());
            } else if (event.payload().equals(payload)) {
                result.complete((double) elapsed / 1e3 / (double) count);
            } else {
                result.completeExceptionally(new IllegalStateException("the payload changed on its way"));
            }
        })) {
            start.set(System.nanoTime());
            bus.publish(Contender.TAG, payload);
            return result.get(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }
}
