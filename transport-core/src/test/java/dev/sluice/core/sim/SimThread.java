package dev.sluice.core.sim;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/**
 * A real thread that runs only while the world waits for it, so that a handler can block and the run stays repeatable.
 */
final class SimThread implements Executor, AutoCloseable {
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Semaphore threadsTurn = new Semaphore(0);
    private final Semaphore worldsTurn = new Semaphore(0);
    private final Thread thread = new Thread(this::run, "sim-thread");
    private BooleanSupplier canRun = this::hasTask;
    private boolean closed;

    SimThread(World world) {
        thread.setDaemon(true);
        thread.start();
        world.add(this::step);
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    /** Blocks the task until the condition holds. Only this thread's tasks may call. */
    void await(BooleanSupplier condition) {
        if (!closed) {
            canRun = condition;
            worldsTurn.release();
            threadsTurn.acquireUninterruptibly();
        }
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        closed = true;
        threadsTurn.release();
        worldsTurn.acquireUninterruptibly();
    }

    private boolean hasTask() {
        return !tasks.isEmpty();
    }

    private boolean step() {
        if (!canRun.getAsBoolean()) {
            return false;
        }
        threadsTurn.release();
        worldsTurn.acquireUninterruptibly();
        return true;
    }

    private void run() {
        threadsTurn.acquireUninterruptibly();
        while (!closed) {
            tasks.remove().run();
            await(this::hasTask);
        }
        worldsTurn.release();
    }
}
