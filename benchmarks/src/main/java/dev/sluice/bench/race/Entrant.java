package dev.sluice.bench.race;

import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.process.Jvm;
import java.util.Map;

/**
 * One of those who run a workload side by side.
 *
 * @param name what it is called in tables
 * @param parameters the benchmark's parameters that set it apart
 * @param jvm the JVM that its clients run in
 */
public record Entrant(String name, Map<String, String> parameters, Jvm jvm) {
    /** A contender, under any name. */
    public static Entrant contender(String name, String contender, Jvm jvm) {
        return new Entrant(name, Map.of("contender", contender), jvm.with(Contenders.jvmFlags(contender)));
    }
}
