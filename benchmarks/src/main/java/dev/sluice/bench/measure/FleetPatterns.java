package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import dev.sluice.bench.race.Table;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The hub's CPU for each event that matches nothing, alone and beside a fleet's subscriptions. Each event has a new tag. */
final class FleetPatterns {
    private static final List<String> SHAPES = List.of("", "job/*/run/<agent>", "*/ret/<agent>", "job/*/ret/<agent>/*");

    private FleetPatterns() {}

    static Table measure(Scale scale) throws Exception {
        var table = new Table("10,000 subscriptions like", "Hub's CPU for an event, ns", "Ratio");
        double alone = 0;
        for (String shape : scale.pick(SHAPES, SHAPES.subList(0, 2))) {
            try (var resources = new Resources()) {
                double nanos = nanosPerEvent(resources, shape, scale);
                alone = shape.isEmpty() ? nanos : alone;
                table.add(
                        shape.isEmpty() ? "none" : "`" + shape + "`",
                        Table.figure(nanos),
                        Table.decimal(nanos / Math.max(1, alone)));
            }
        }
        return table;
    }

    private static double nanosPerEvent(Resources owner, String shape, Scale scale) throws Exception {
        SluiceHub hub = SluiceHub.unix(owner, "");
        Bus fleet = hub.connect(owner);
        CompletableFuture.allOf(IntStream.range(0, shape.isEmpty() ? 0 : scale.pick(10_000, 10))
                        .mapToObj(agent -> SubscribeOptions.of(shape.replace("<agent>", "web" + agent)))
                        .map(options -> fleet.subscribeAsync(options, event -> {}))
                        .toArray(CompletableFuture<?>[]::new))
                .get(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        Bus publisher = hub.connect(owner);
        int events = scale.pick(10_000_000, 1_000);
        publish(publisher, events / 2);
        double before = Usage.CPU.of(hub.process());
        publish(publisher, events);
        return (Usage.CPU.of(hub.process()) - before) / events;
    }

    private static void publish(Bus bus, int events) {
        Payload payload = Payload.wrap(Load.payload(128, 0));
        for (int i = 0; i < events; i++) {
            bus.publish("job/" + i + (i % 2 == 0 ? "/run/db" : "/ret/db") + i % 1000, payload);
        }
        bus.flush(Child.PATIENCE);
    }
}
