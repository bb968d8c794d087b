package com.example.memory;

import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.StateListener.State;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs user code on daemon threads, so never under a place's lock. */
final class Callbacks {
    private final Options options;
    private CompletableFuture<?> lastChange = CompletableFuture.completedFuture(null);

    Callbacks(Options options) {
        this.options = options;
    }

    static Thread start(Runnable task) {
        var thread = new Thread(task, "memory-worker");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void report(Throwable thrown) {
        LoggerFactory.getLogger(Callbacks.class).warn("A callback threw {}", thrown.toString());
    }

    /** Tells the listener, after it has heard every earlier change. */
    void tell(State state, @Nullable SluiceException cause) {
        options.listener()
                .ifPresent(listener -> lastChange = lastChange
                        .thenRunAsync(() -> listener.onChange(state, cause), Callbacks::start)
                        .exceptionally(thrown -> {
                            report(thrown);
                            return null;
                        }));
    }
}
