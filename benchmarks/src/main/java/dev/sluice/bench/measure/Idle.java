package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import dev.sluice.bench.race.Table;
import java.util.LinkedHashMap;
import java.util.Map;

/** The whole JVM's CPU and memory, for hubs and subscribed clients that have passed one event and have no more. */
final class Idle {
    private Idle() {}

    static Table measure(Scale scale) throws Exception {
        var table = new Table("Idle process", "CPU, % of a core", "Resident, MiB", "Live heap, MiB");
        try (var resources = new Resources()) {
            Map<String, Child> processes = new LinkedHashMap<>();
            start(resources, "Unix", SluiceHub.unix(resources, ""), processes);
            if (!scale.moment()) {
                start(resources, "TCP", SluiceHub.tcp(resources), processes);
            }
            for (Child process : processes.values()) {
                Usage.CPU.of(process); // Asking for the first time takes CPU itself.
            }
            Thread.sleep(scale.seconds(3).toMillis());
            Map<Child, Double> before = new LinkedHashMap<>();
            for (Child process : processes.values()) {
                before.put(process, Usage.CPU.of(process));
            }
            long start = System.nanoTime();
            Thread.sleep(scale.seconds(20).toMillis());
            double elapsed = (double) (System.nanoTime() - start);
            for (var named : processes.entrySet()) {
                Child process = named.getValue();
                table.add(
                        named.getKey(),
                        Table.decimal(100 * (Usage.CPU.of(process) - before.getOrDefault(process, 0.0)) / elapsed),
                        Table.mebibytes(Usage.RESIDENT.of(process)),
                        Table.mebibytes(Usage.LIVE_HEAP.of(process)));
            }
        }
        return table;
    }

    private static void start(Resources owner, String scheme, SluiceHub hub, Map<String, Child> processes)
            throws Exception {
        Child client = Audience.inOwnJvm(owner, hub.address(), 1, "job/*");
        Bus bus = hub.connect(owner);
        Audience.end(bus);
        Audience.settle(client, 0);
        processes.put(scheme + " hub", hub.process());
        processes.put(scheme + " client", client);
    }
}
