package dev.sluice.runtime;

import java.util.concurrent.Executor;

/**
 * What a bus runs on in place of threads of its own, as in a simulation. With it, the bus starts no thread.
 *
 * @param workers runs handlers, listeners and futures' continuations; it must not run a task inside {@code execute}
 * @param log writes log lines, which are rationed by the real clock and so must not affect anything else
 * @param timer runs tasks after a delay
 */
public record Platform(Executor workers, Executor log, Timer timer) {
    /** Runs tasks that do not block. */
    @FunctionalInterface
    public interface Timer {
        /** Runs a task after a delay. */
        void schedule(long delayNanos, Runnable task);
    }
}
