package dev.sluice.core.net;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.HubStore;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.core.hub.store.FileDisk;
import dev.sluice.core.hub.store.Store;
import dev.sluice.core.io.Memory;
import dev.sluice.runtime.Closer;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;

/** A hub's store on real files, with the two threads that alone touch them. Thread-safe. */
final class StoreThreads {
    private final LoopPair threads;
    private final List<Memory.Block> blocks = new CopyOnWriteArrayList<>();
    private final NettyLoop writing;
    private final HubStore store;

    /** Opens the store, or throws and leaves no thread. */
    StoreThreads(HubConfig config, long epoch, Io io, Executor workers, RateLimitedLog notices, Closer closer) {
        this.threads = LoopPair.start(io, "store");
        this.writing = new NettyLoop(threads.writer(), workers, notices, closer::onFatal);
        var platform = new Store.Platform(
                new FileDisk(config.store().orElseThrow().directory()),
                writing,
                new NettyLoop(threads.reader(), workers, notices, closer::onFatal),
                this::allocate,
                new SecureRandom());
        try {
            this.store = CompletableFuture.supplyAsync(
                            () -> new HubStore(
                                    config,
                                    epoch,
                                    platform,
                                    notices::warn,
                                    failure -> closer.fail("because " + failure.getMessage(), failure.getCause())),
                            writing)
                    .join();
        } catch (CompletionException e) {
            end(Deadline.after(Closer.TEARDOWN));
            throw e.getCause() instanceof SluiceException refusal ? Deadline.rethrown(refusal) : e;
        }
    }

    HubStore store() {
        return store;
    }

    /** Closes the store, and says whether its threads have ended in time. If not, they finish by themselves. */
    boolean close(Deadline deadline) {
        writing.execute(store::close);
        return end(deadline);
    }

    private boolean end(Deadline deadline) {
        boolean ended = threads.end(deadline);
        if (ended) {
            blocks.forEach(block -> block.release().run());
        }
        return ended;
    }

    private ByteBuffer allocate(int size) {
        Memory.Block block = NettyMemory.own(size);
        blocks.add(block);
        return block.bytes();
    }
}
