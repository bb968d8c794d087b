package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Gather;
import dev.sluice.Payload;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A master that gathers 100 KB from each of its TCP agents through a hub with a 512 MiB heap. One loss fails it. */
final class Fleet {
    private static final String HUB_FLAGS = "-Xmx512m -XX:+ExitOnOutOfMemoryError";
    private static final Payload REPLY = Payload.wrap(Load.payload(100_000, 0));

    private Fleet() {}

    static Table measure(Scale scale) throws Exception {
        var table = new Table(
                "Agents",
                "Gather, ms (range)",
                "ms per agent",
                "Hub's CPU per agent, ms",
                "Hub's peak resident, MiB",
                "Hub's live heap, MiB");
        for (int agents : scale.pick(List.of(200, 2000), List.of(5))) {
            try (var resources = new Resources()) {
                table.add(row(resources, agents, scale));
            }
        }
        return table;
    }

    private static String[] row(Resources owner, int agents, Scale scale) throws Exception {
        SluiceHub hub = SluiceHub.start(owner, Jvm.forHub().with(HUB_FLAGS), "tcp://127.0.0.1:0");
        List<String> names =
                IntStream.range(0, agents).mapToObj(n -> "agent-" + n).toList();
        for (String name : names) {
            Bus agent = hub.connect(owner);
            agent.subscribe(
                    "job/*/run", job -> agent.publish("job/" + job.data().getLong("id") + "/ret/" + name, REPLY));
        }
        Bus master = hub.connect(owner);
        System.err.println(agents + " agents have subscribed");
        int job = 0;
        // Both fleets warm up on as many replies, or the larger would have the better compiled code.
        while (job < scale.pick(4000 / agents, 0)) {
            gather(master, names, job++);
        }
        double cpuBefore = Usage.CPU.of(hub.process());
        var millis = new ArrayList<Double>();
        while (millis.size() < scale.pick(7, 1)) {
            millis.add(gather(master, names, job++));
        }
        double cpuMillis = (Usage.CPU.of(hub.process()) - cpuBefore) / 1e6 / millis.size();
        System.err.println(agents + " agents answered in ms: "
                + millis.stream().map(Table::figure).toList());
        Row time = Row.of("fleet", "sluice-tcp", millis, "ms");
        return new String[] {
            Integer.toString(agents),
            time.withRange(),
            Table.figure(time.median() / agents),
            Table.figure(cpuMillis / agents),
            Table.mebibytes(Usage.PEAK_RESIDENT.of(hub.process())),
            Table.mebibytes(Usage.LIVE_HEAP.of(hub.process()))
        };
    }

    private static double gather(Bus master, List<String> names, int id) {
        long start = System.nanoTime();
        Gather.Result result = Gather.from("job/" + id + "/ret/{name}", names).stream(
                master, "job/" + id + "/run", Payload.of(Map.of("id", id)), Child.PATIENCE, (name, reply) -> {
                    if (!reply.payload().equals(REPLY)) {
                        throw new IllegalStateException("the reply of " + name + " changed on its way");
                    }
                });
        if (!result.complete() || result.lostEvents()) {
            throw new IllegalStateException(
                    result.missing().size() + " of " + names.size() + " replies are missing; gaps: " + result.gaps());
        }
        return (double) (System.nanoTime() - start) / 1e6;
    }
}
