package dev.sluice.core.client;

import dev.sluice.syntax.Text;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Knows which threads are consuming for a bus: its running handlers, and whoever last polled. Thread-safe. */
final class Consumers {
    /** Weak, so that a thread which once polled does not keep a closed inbox. */
    @SuppressWarnings("ThreadLocalUsage") // One for each bus: a handler of one is an ordinary thread to another.
    private final ThreadLocal<WeakReference<Mailbox>> current = new ThreadLocal<>();

    private final Map<Thread, Mailbox> running = new HashMap<>();
    private @Nullable CompletableFuture<Void> quiet;
    private @Nullable Thread closer;

    /** The mailbox for which the calling thread consumes, if it does. */
    @Nullable
    Mailbox current() {
        WeakReference<Mailbox> reference = current.get();
        return reference == null ? null : reference.get();
    }

    void onPolled(Mailbox mailbox) {
        if (current() != mailbox && !isHandler()) {
            current.set(new WeakReference<>(mailbox));
        }
    }

    void enter(Mailbox mailbox) {
        current.set(new WeakReference<>(mailbox));
        synchronized (this) {
            running.put(Thread.currentThread(), mailbox);
        }
    }

    synchronized void leave() {
        current.remove();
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
                .map(thread -> Text.quote(Objects.requireNonNull(running.get(thread))
                                .options()
                                .patterns()
                                .get(0)) + " on thread " + thread.getName())
                .toList();
    }

    private List<Thread> others() {
        return running.keySet().stream()
                .filter(thread -> !thread.equals(closer))
                .toList();
    }
}
