package dev.sluice.core.net;

import dev.sluice.core.client.ClientLoops;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The pair of loops that a process's clients share, one pair for each backend. It ends with its last client. */
final class SharedLoops {
    private static final Map<Io, SharedLoops> PAIRS = new EnumMap<>(Io.class);

    private final LoopPair pair;
    private int users;

    private SharedLoops(Io io) {
        pair = LoopPair.start(io, "client");
    }

    static ClientLoops acquire(Io io, Executor workers, RateLimitedLog notices, Consumer<Throwable> onFatal) {
        SharedLoops shared;
        synchronized (PAIRS) {
            shared = PAIRS.computeIfAbsent(io, SharedLoops::new);
            shared.users++;
        }
        return shared.pair.lend(false, workers, notices, onFatal, deadline -> shared.release(io, deadline));
    }

    private void release(Io io, Deadline deadline) {
        synchronized (PAIRS) {
            if (--users > 0) {
                return;
            }
            PAIRS.remove(io);
        }
        pair.end(deadline);
    }
}
