package dev.sluice.client;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The handlers of one bus that are running now, for its close to wait for. Thread-safe. */
final class RunningHandlers {
    private final Map<Thread, String> running = new LinkedHashMap<>();
    private @Nullable CompletableFuture<Void> quiet;
    private @Nullable Thread closer;

    synchronized void enter(String subscription) {
        running.put(Thread.currentThread(), subscription);
    }

    synchronized void leave() {
        running.remove(Thread.currentThread());
        if (quiet != null && others().isEmpty()) {
            quiet.complete(null);
        }
    }

    synchronized boolean isHandler() {
        return running.containsKey(Thread.currentThread());
    }

    /** Completes when no handler runs, but for the caller itself. */
    synchronized CompletableFuture<Void> whenQuiet() {
        closer = Thread.currentThread();
        quiet = others().isEmpty() ? CompletableFuture.completedFuture(null) : new CompletableFuture<>();
        return quiet;
    }

    synchronized void interrupt() {
        others().forEach(Thread::interrupt);
    }

    /** The running handlers, for people. */
    synchronized List<String> names() {
        return others().stream()
                .map(thread -> running.get(thread) + " on thread " + thread.getName())
                .toList();
    }

    private List<Thread> others() {
        return running.keySet().stream()
                .filter(thread -> !thread.equals(closer))
                .toList();
    }
}
