package dev.sluice.bench.race;

import java.time.Duration;

/**
 * The timetable of a race.
 *
 * @param forks how many times it is run with fresh JVMs
 * @param warmup how long each JVM warms up, in all
 * @param rounds how many measured turns each JVM has
 * @param turn how long a measured turn is
 * @param deadline how much longer a turn may take before its entrant counts as hung
 */
public record Pace(int forks, Duration warmup, int rounds, Duration turn, Duration deadline) {
    /** Several, so that the compiler has seen a turn end and begin before one counts. */
    int warmupRounds() {
        return warmup.isZero() ? 0 : 3;
    }

    Duration warmupTurn() {
        return warmup.dividedBy(Math.max(1, warmupRounds()));
    }
}
