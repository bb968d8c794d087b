package dev.sluice.core.net;

import dev.sluice.SluiceException;
import dev.sluice.runtime.Deadline;

/** A reader and a writer thread, both running. */
record LoopPair(LoopThread reader, LoopThread writer) {
    /** Starts both or neither. The owner is "hub" or "client". */
    static LoopPair start(Io io, String owner) {
        LoopThread reader = started(io, owner + "-reader");
        try {
            return new LoopPair(reader, started(io, owner + "-writer"));
        } catch (SluiceException e) {
            reader.stop();
            throw e;
        }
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
