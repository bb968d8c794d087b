package dev.sluice.tcp;

import io.netty.util.concurrent.Future;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs only so many tasks at once, and the rest in order of arrival. Tasks must be distinct and not throw. Thread-safe. */
final class Throttle {
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private int free;

    Throttle(int limit) {
        this.free = limit;
    }

    /** A task that still waits when its connection closes is dropped, so no more wait than there are connections. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the same future.
    void execute(Runnable task, Future<?> closed, Executor workers) {
        if (admit(task)) {
            workers.execute(() -> {
                for (Runnable next = task; next != null; next = next()) {
                    next.run();
                }
            });
        } else {
            closed.addListener(done -> withdraw(task));
        }
    }

    private synchronized boolean admit(Runnable task) {
        if (free == 0) {
            waiting.add(task);
            return false;
        }
        free--;
        return true;
    }

    private synchronized void withdraw(Runnable task) {
        waiting.remove(task);
    }

    private synchronized @Nullable Runnable next() {
        if (waiting.isEmpty()) {
            free++;
            return null;
        }
        Runnable first = waiting.iterator().next();
        waiting.remove(first);
        return first;
    }
}
