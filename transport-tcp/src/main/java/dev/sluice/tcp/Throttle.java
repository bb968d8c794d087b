package dev.sluice.tcp;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs only so many tasks at once, and the rest in order of arrival. Tasks must not throw. Thread-safe. */
final class Throttle {
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int free;

    Throttle(int limit) {
        this.free = limit;
    }

    void execute(Runnable task, Executor workers) {
        if (admit(task)) {
            workers.execute(() -> {
                for (Runnable next = task; next != null; next = next()) {
                    next.run();
                }
            });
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

    private synchronized @Nullable Runnable next() {
        if (waiting.isEmpty()) {
            free++;
        }
        return waiting.poll();
    }
}
