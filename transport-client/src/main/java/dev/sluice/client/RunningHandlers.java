package dev.sluice.client;

import dev.sluice.SluiceException;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.NonBlocking;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The handlers of one bus that are running now, for its close and their subscriptions' to wait for. Thread-safe. */
final class RunningHandlers {
    private final Map<Thread, Running> running = new LinkedHashMap<>();
    private @Nullable CompletableFuture<Void> quiet;
    private @Nullable Thread closer;

    /** Is told that this thread runs a handler. The owner is what {@link #awaitReturn} knows it by, and the name is for people. */
    synchronized void enter(Object owner, String name) {
        running.put(Thread.currentThread(), new Running(owner, name));
    }

    synchronized void leave() {
        running.remove(Thread.currentThread());
        notifyAll();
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

    /** Waits until no handler of this owner runs, but for the caller itself. */
    synchronized void awaitReturn(Object owner, Deadline deadline) {
        for (Optional<Thread> busy = threadOf(owner); busy.isPresent(); busy = threadOf(owner)) {
            if (deadline.leftNanos() == 0) {
                throw new SluiceException(
                        SluiceException.Reason.TIMEOUT,
                        "the handler of " + describe(busy.get()) + " has not returned after "
                                + Deadline.spell(deadline.timeout())
                                + "; its subscription is closed, so wait again or go on without it");
            }
            NonBlocking.refuseWait("a handler to return");
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.leftNanos());
            } catch (InterruptedException e) {
                throw Deadline.interrupted("a handler to return");
            }
        }
    }

    synchronized void interrupt() {
        others().forEach(Thread::interrupt);
    }

    /** The running handlers, for people. */
    synchronized List<String> names() {
        return others().stream().map(this::describe).toList();
    }

    private String describe(Thread thread) {
        return Objects.requireNonNull(running.get(thread)).name + " on thread " + thread.getName();
    }

    private Optional<Thread> threadOf(Object owner) {
        return running.entrySet().stream()
                .filter(entry -> entry.getValue().owner.equals(owner))
                .map(Map.Entry::getKey)
                .filter(thread -> !thread.equals(Thread.currentThread()))
                .findAny();
    }

    private List<Thread> others() {
        return running.keySet().stream()
                .filter(thread -> !thread.equals(closer))
                .toList();
    }

    private record Running(Object owner, String name) {}
}
