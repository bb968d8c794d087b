package dev.sluice.bench.measure;

import dev.sluice.bench.process.Parent;
import dev.sluice.bench.race.Table;
import java.util.List;

/** The measurements that are no JMH benchmarks, and the JVM that runs one of them. */
final class Solo {
    static final List<String> NAMES = List.of(
            "fixed-rate",
            "mixed",
            "self-send",
            "allocation",
            "idle",
            "startup",
            "send",
            "soak",
            "deployment",
            "fleet",
            "patterns",
            "scale",
            "store-open",
            "nats");

    private Solo() {}

    /** Takes the name and whether to run for a moment only. Answers with the table, with tabs between its lines. */
    public static void main(String[] arguments) {
        Parent.serve(() -> {
            Table table = run(arguments[0], new Scale(Boolean.parseBoolean(arguments[1])));
            Parent.answer(table.toString().replace('\n', '\t'));
        });
    }

    static Table run(String name, Scale scale) throws Exception {
        return switch (name) {
            case "fixed-rate" -> PacedLatency.atFixedRate(scale);
            case "mixed" -> PacedLatency.besideLargeEvents(scale);
            case "self-send" -> SelfSend.measure(scale);
            case "allocation" -> Allocation.measure(scale);
            case "idle" -> Idle.measure(scale);
            case "startup" -> Startup.measure(scale);
            case "send" -> ShortLived.measure(scale);
            case "soak" -> Soak.measure(scale);
            case "deployment" -> FleetSoak.measure(scale);
            case "fleet" -> Fleet.measure(scale);
            case "patterns" -> FleetPatterns.measure(scale);
            case "scale" -> Growth.measure(scale);
            case "store-open" -> StoreOpening.measure(scale);
            case "nats" -> OnJetStream.measure(scale);
            default -> throw new IllegalArgumentException("nothing is called " + name + "; there are " + NAMES);
        };
    }
}
