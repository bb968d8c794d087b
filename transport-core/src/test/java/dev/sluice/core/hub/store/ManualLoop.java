package dev.sluice.core.hub.store;

import dev.sluice.core.io.Loop;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A loop that runs when the test says so, on a clock that the test moves. */
final class ManualLoop implements Loop {
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private final Map<Runnable, Long> timers = new LinkedHashMap<>();
    private long nanos;

    ManualLoop(long millis) {
        nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    }

    void run() {
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
        }
    }

    void pass(Duration time) {
        nanos += time.toNanos();
        for (Runnable timer : List.copyOf(timers.keySet())) {
            if (timers.getOrDefault(timer, Long.MAX_VALUE) <= nanos) {
                timers.remove(timer);
                timer.run();
            }
        }
        run();
    }

    boolean hasTimers() {
        return !timers.isEmpty();
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    @Override
    public Runnable schedule(long delayNanos, Runnable task) {
        timers.put(task, nanos + delayNanos);
        return () -> timers.remove(task);
    }

    @Override
    public boolean inLoop() {
        return true;
    }

    @Override
    public long nanoTime() {
        return nanos;
    }

    @Override
    public long jitter(long bound) {
        return 0;
    }

    @Override
    public long epochMillis() {
        return TimeUnit.NANOSECONDS.toMillis(nanos);
    }

    @Override
    public ByteBuffer scratch() {
        throw new AssertionError("a store has its own buffers");
    }
}
