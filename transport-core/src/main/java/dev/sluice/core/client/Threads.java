package dev.sluice.core.client;

import dev.sluice.core.io.Loop;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * A bus's loops.
 *
 * @param release gives them back, and waits for them to end if no other bus uses them
 */
public record Threads(Loop reader, Loop writer, Consumer<Deadline> release) {
    /** Where a bus gets its loops. */
    @FunctionalInterface
    public interface Source {
        /** Starts or shares a pair of loops, which report to the last argument whatever the bus's tasks throw. */
        Threads start(Executor workers, RateLimitedLog notices, Consumer<Throwable> onFatal);
    }
}
