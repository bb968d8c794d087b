package dev.sluice.core.client;

import dev.sluice.core.io.Loop;
import java.util.concurrent.Executor;

/** Runs tasks after a delay, off the loops and on one lane, so that waiting takes no thread. Any thread may call. */
record Retries(Loop loop, Executor lane) {
    void after(long delayNanos, Runnable task) {
        loop.execute(() -> loop.schedule(delayNanos, () -> lane.execute(task)));
    }
}
