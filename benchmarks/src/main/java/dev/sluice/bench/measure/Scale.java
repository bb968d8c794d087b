package dev.sluice.bench.measure;

import java.time.Duration;

/**
 * Whether to measure in earnest.
 *
 * @param moment true to run only long enough to see that it works
 */
record Scale(boolean moment) {
    <T> T pick(T inEarnest, T forAMoment) {
        return moment ? forAMoment : inEarnest;
    }

    /** That many seconds, or a hundredth of them. */
    Duration seconds(double seconds) {
        return Duration.ofMillis(Math.round(seconds * pick(1000, 10)));
    }
}
