package dev.sluice.examples;

import dev.sluice.Bus;
import dev.sluice.Data;
import dev.sluice.Gather;
import dev.sluice.Payload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sends one job to a fleet of {@link Agent}s and says what became of it on each. */
final class Master {
    private Master() {}

    public static void main(String[] args) {
        List<String> agents = List.of(args).subList(2, args.length);
        try (Bus bus = Bus.connect(args[0])) {
            System.out.println(measure(bus, System.currentTimeMillis(), args[1], agents, Duration.ofMinutes(1)));
        }
    }

    static Map<String, String> measure(Bus bus, long id, String file, List<String> agents, Duration timeout) {
        Gather.Result result = Gather.from("job/" + id + "/ret/{name}", agents)
                .run(bus, "job/" + id + "/run", Payload.of(Map.of("id", id, "file", file)), timeout);

        var report = new TreeMap<String, String>();
        result.replies().forEach((agent, reply) -> {
            Data data = reply.data();
            report.put(agent, data.containsKey("error") ? data.getString("error") : data.getLong("bytes") + " bytes");
        });
        for (String agent : result.missing()) {
            report.put(agent, result.lostEvents() ? "unknown: its reply may have been lost" : "no answer");
        }
        return report;
    }
}
