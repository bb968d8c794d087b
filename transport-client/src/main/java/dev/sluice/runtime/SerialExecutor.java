package dev.sluice.runtime;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs tasks one at a time and in order, on borrowed threads. Thread-safe. */
public final class SerialExecutor implements Executor {
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Executor threads;
    private boolean running;

    /** Makes a lane on these threads. */
    public SerialExecutor(Executor threads) {
        this.threads = threads;
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            tasks.add(task);
            if (running) {
                return;
            }
            running = true;
        }
        threads.execute(this::drain);
    }

    private void drain() {
        boolean drained = false;
        try {
            for (Runnable task = next(); task != null; task = next()) {
                task.run();
            }
            drained = true;
        } finally {
            if (!drained) {
                threads.execute(this::drain);
            }
        }
    }

    private synchronized @Nullable Runnable next() {
        running = !tasks.isEmpty();
        return tasks.poll();
    }
}
