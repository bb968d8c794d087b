package dev.sluice.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    @Test
    void tasksBeyondTheLimitWaitForAThreadAndTheirPlacesComeFreeAgain() {
        var throttle = new Throttle(2);
        for (int round = 0; round < 2; round++) {
            var threads = new ArrayList<Runnable>();
            var done = new ArrayList<Integer>();
            List.of(1, 2, 3, 4).forEach(number -> throttle.execute(() -> done.add(number), threads::add));

            assertThat(threads).hasSize(2);
            threads.forEach(Runnable::run);
            assertThat(done).containsExactly(1, 3, 4, 2);
        }
    }
}
