package dev.sluice.core.sim;

import dev.sluice.core.hub.store.SimDisk;
import dev.sluice.core.io.Loop;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;

/** A loop that runs one task when the world picks it. */
final class SimLoop implements Loop {
    /** Only one loop runs at a time, and none keeps anything here between tasks. */
    private static final ByteBuffer SCRATCH = ByteBuffer.allocate(BATCH_BYTES + 4096);

    boolean dead;
    long stalledUntil;

    /** Is run if the process dies in the middle of a task. */
    Runnable onDeath;

    private final World world;
    private final Queue<Runnable> tasks = new ArrayDeque<>();

    private boolean running;

    SimLoop(World world) {
        this.world = world;
    }

    boolean isAwake() {
        return !dead && world.now >= stalledUntil;
    }

    boolean step() {
        if (!isAwake() || tasks.isEmpty()) {
            return false;
        }
        run(tasks.remove());
        return true;
    }

    void run(Runnable task) {
        running = true;
        try {
            task.run();
        } catch (SimDisk.Death death) {
            onDeath.run();
        }
        running = false;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    @Override
    public Runnable schedule(long delayNanos, Runnable task) {
        var cancelled = new AtomicBoolean();
        world.schedule(
                delayNanos,
                () -> execute(() -> {
                    if (!cancelled.get()) {
                        task.run();
                    }
                }));
        return () -> cancelled.set(true);
    }

    @Override
    public boolean inLoop() {
        return running;
    }

    @Override
    public long nanoTime() {
        return world.now;
    }

    @Override
    public long jitter(long bound) {
        return world.random.nextLong(bound);
    }

    @Override
    public long epochMillis() {
        return 1 + world.now / 1_000_000;
    }

    @Override
    public ByteBuffer scratch() {
        return SCRATCH.clear();
    }
}
