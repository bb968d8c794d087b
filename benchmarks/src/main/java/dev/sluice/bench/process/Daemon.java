package dev.sluice.bench.process;

import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Starts daemon threads for work that may throw. */
public final class Daemon {
    /** Work that may throw. */
    @FunctionalInterface
    public interface Work {
        /** Does it. */
        void run() throws Exception;
    }

    private Daemon() {}

    /** Starts work that nobody waits for. A failure is printed. */
    public static void start(String name, Work work) {
        launch(name, () -> {
            try {
                work.run();
            } catch (Exception e) {
                throw new IllegalStateException(name + " failed", e);
            }
        });
    }

    /** Starts work whose end, or failure, the future reports. */
    public static Future<Boolean> submit(String name, Work work) {
        var task = new FutureTask<>(() -> {
            work.run();
            return true;
        });
        launch(name, task);
        return task;
    }

    private static void launch(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
