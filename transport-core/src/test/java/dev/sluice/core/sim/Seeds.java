package dev.sluice.core.sim;

import dev.sluice.runtime.Deadline;
import java.time.Duration;
import java.util.Random;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/**
 * Picks the seeds of a simulation: a few fixed ones, or with {@code -Dsim.seeds=N} that many fresh ones, or with
 * {@code -Dsim.seconds=N} fresh ones for that long. {@code -Dsim.seed=N} replays one.
 */
final class Seeds {
    private Seeds() {}

    static void run(String name, int fixed, LongConsumer simulation) {
        Long replay = Long.getLong("sim.seed");
        Long seeds = Long.getLong("sim.seeds");
        Long seconds = Long.getLong("sim.seconds");
        if (replay != null) {
            run(replay, simulation);
        } else if (seeds == null && seconds == null) {
            LongStream.range(0, fixed).forEach(seed -> run(seed, simulation));
        } else {
            Deadline end = Deadline.after(Duration.ofSeconds(seconds == null ? Integer.MAX_VALUE : seconds));
            long first = new Random().nextLong(1L << 48);
            long count = 0;
            while (end.leftNanos() > 0 && (seeds == null || count < seeds)) {
                run(first + count++, simulation);
            }
            System.out.println(name + ": " + count + " seeds passed, from " + first);
        }
    }

    private static void run(long seed, LongConsumer simulation) {
        try {
            simulation.accept(seed);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("replay with -Dsim.seed=" + seed, e);
        }
    }
}
