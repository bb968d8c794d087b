package dev.sluice.core.net;

import dev.sluice.SluiceException;
import dev.sluice.core.client.ClientLoops;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** A reader and a writer thread, both running. For a hub with {@code loops=1} they are the same. */
record LoopPair(LoopThread reader, LoopThread writer) {
    /** Starts both or neither. The owner is "hub", "client" or "direct". */
    static LoopPair start(Io io, String owner) {
        LoopThread reader = started(io, owner + "-reader");
        try {
            return new LoopPair(reader, started(io, owner + "-writer"));
        } catch (SluiceException e) {
            reader.stop();
            throw e;
        }
    }

    /** Starts one thread for both jobs. */
    static LoopPair startJoined(Io io, String owner) {
        LoopThread both = started(io, owner + "-loop");
        return new LoopPair(both, both);
    }

    private static LoopThread started(Io io, String name) {
        try {
            var thread = new LoopThread(io, name);
            // Netty starts the thread with its first task.
            thread.execute(() -> {});
            return thread;
        } catch (RuntimeException | OutOfMemoryError e) {
            throw new SluiceException(
                    SluiceException.Reason.FAILED,
                    "cannot start an I/O thread (" + e
                            + "); raise the limit on threads (ulimit -u, or TasksMax) or on descriptors (ulimit -n)",
                    e);
        }
    }

    /** One bus's use of the two, whose release ends with the given step. */
    ClientLoops lend(
            boolean direct,
            Executor workers,
            RateLimitedLog notices,
            Consumer<Throwable> onFatal,
            Consumer<Deadline> giveBack) {
        var reading = new NettyLoop(reader, workers, notices, onFatal);
        var writing = new NettyLoop(writer, workers, notices, onFatal);
        return new ClientLoops(reading, writing, direct, deadline -> {
            reading.release();
            writing.release();
            giveBack.accept(deadline);
        });
    }

    /** Asks both to close their channels and end, without waiting. */
    void halt() {
        reader.stop();
        writer.stop();
    }

    /** Ends both, and says whether they did in time. The reader goes first, since it may hand the writer a channel. */
    boolean end(Deadline deadline) {
        reader.stop();
        boolean readerEnded = reader.join(deadline);
        writer.stop();
        return writer.join(deadline) && readerEnded;
    }
}
