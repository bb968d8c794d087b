package dev.sluice.bench.race;

import dev.sluice.bench.process.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how long to measure, and in what JVMs. */
public final class Effort {
    /** Every JVM of a race has the same fixed heap, and the JDK's default collector. */
    private static final String HEAP = "-Xms512m -Xmx512m -XX:+AlwaysPreTouch";

    /** A moment is over before the optimising compiler could help. */
    private static final String MOMENT_FLAGS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    @Option(names = "--moment", description = "Run for a moment only, to see that it works. The figures mean nothing.")
    boolean moment;

    @Option(names = "--forks", paramLabel = "N", description = "Sets of fresh JVMs for each workload (default: 1).")
    @Nullable
    Integer forks;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Measured turns in each JVM (default: 5; 10 in a full compare).")
    @Nullable
    Integer rounds;

    @Option(names = "--turn", paramLabel = "MS", description = "The length of a measured turn (default: 500).")
    @Nullable
    Integer turnMillis;

    @Option(
            names = "--warmup",
            paramLabel = "MS",
            description = "The warm-up of each JVM (default: 6000; 12000 in a full compare).")
    @Nullable
    Integer warmupMillis;

    @Option(names = "--deadline", paramLabel = "MS", description = "How late a turn may be (default: 45000).")
    int deadlineMillis = 45_000;

    @Option(names = "--jvm", paramLabel = "FLAGS", description = "More flags for the clients' JVMs.")
    List<String> clientFlags = new ArrayList<>();

    @Option(names = "--hub-jvm", paramLabel = "FLAGS", description = "More flags for the hubs' JVMs.")
    List<String> hubFlags = new ArrayList<>();

    /** Whether to run for a moment only. */
    public boolean isMoment() {
        return moment;
    }

    /** The JVM for clients on this JDK, with a race's fixed heap. */
    public Jvm racer() {
        return racer(Jvm.plain().home());
    }

    /** The JVM for clients on another JDK, with a race's fixed heap. Their hubs run on it too. */
    public Jvm racer(Path jdk) {
        return flagged(new Jvm(jdk, List.of()), HEAP);
    }

    /** The JVM for clients, with the flags asked for and no others. */
    public Jvm unsized() {
        return flagged(Jvm.plain(), "");
    }

    /** The pace, which is twice as long when thorough, unless an option says otherwise. */
    public Pace pace(boolean thorough) {
        int times = thorough ? 2 : 1;
        return new Pace(
                atLeast(1, "--forks", forks, 1),
                Duration.ofMillis(atLeast(0, "--warmup", warmupMillis, moment ? 0 : 6000 * times)),
                atLeast(1, "--rounds", rounds, moment ? 1 : 5 * times),
                Duration.ofMillis(atLeast(1, "--turn", turnMillis, moment ? 50 : 500)),
                Duration.ofMillis(atLeast(1, "--deadline", deadlineMillis, 0)));
    }

    private Jvm flagged(Jvm jvm, String heap) {
        String shared = heap + " " + (moment ? MOMENT_FLAGS : "") + " ";
        return jvm.with(shared + String.join(" ", clientFlags)).withHubFlags(shared + String.join(" ", hubFlags));
    }

    private static int atLeast(int least, String option, @Nullable Integer given, int usual) {
        if (given != null && given < least) {
            throw new IllegalArgumentException(option + " is " + given + " but must be at least " + least);
        }
        return given == null ? usual : given;
    }
}
