package dev.sluice.core.net;

import dev.sluice.core.client.ClientBus;
import dev.sluice.core.io.Deadline;
import dev.sluice.core.io.Notices;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The pair of loops that a process's clients share, one pair for each backend. It ends with its last client. */
final class SharedLoops {
    private static final Map<Io, SharedLoops> PAIRS = new EnumMap<>(Io.class);

    private final LoopThread reader;
    private final LoopThread writer;
    private int users;

    private SharedLoops(Io io) {
        reader = new LoopThread(io, "client-reader");
        try {
            writer = new LoopThread(io, "client-writer");
        } catch (RuntimeException e) {
            reader.stop();
            throw e;
        }
    }

    static ClientBus.Threads acquire(Io io, Executor workers, Notices notices, Consumer<Throwable> onFatal) {
        SharedLoops pair;
        synchronized (PAIRS) {
            pair = PAIRS.computeIfAbsent(io, SharedLoops::new);
            pair.users++;
        }
        var reader = new NettyLoop(pair.reader, workers, notices, onFatal);
        var writer = new NettyLoop(pair.writer, workers, notices, onFatal);
        return new ClientBus.Threads(reader, writer, deadline -> {
            reader.release();
            writer.release();
            pair.release(io, deadline);
        });
    }

    private void release(Io io, Deadline deadline) {
        synchronized (PAIRS) {
            if (--users > 0) {
                return;
            }
            PAIRS.remove(io);
        }
        reader.stop();
        writer.stop();
        reader.join(deadline);
        writer.join(deadline);
    }
}
