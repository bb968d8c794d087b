package dev.sluice.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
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
            List.of(1, 2, 3, 4).forEach(number -> throttle.execute(() -> done.add(number), open(), threads::add));

            assertThat(threads).hasSize(2);
            threads.forEach(Runnable::run);
            assertThat(done).containsExactly(1, 3, 4, 2);
        }
    }

    @Test
    void aWaitingTaskIsDroppedWhenItsConnectionCloses() {
        var throttle = new Throttle(1);
        var threads = new ArrayList<Runnable>();
        var done = new ArrayList<String>();
        Promise<Void> leaving = open();
        throttle.execute(() -> done.add("first"), open(), threads::add);
        throttle.execute(() -> done.add("gone"), leaving, threads::add);
        throttle.execute(() -> done.add("last"), open(), threads::add);

        assertThat(leaving.trySuccess(null)).isTrue();
        threads.forEach(Runnable::run);

        assertThat(done).containsExactly("first", "last");
    }

    private static Promise<Void> open() {
        return ImmediateEventExecutor.INSTANCE.newPromise();
    }
}
