package dev.sluice.consumer;

import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** How hard one bus's subscriptions hold its hub's publishers back. Thread-safe. */
public final class Pressure {
    /** The highest level. */
    public static final int MAX = 5;

    private final Set<Runnable> watchers = new CopyOnWriteArraySet<>();
    private volatile int level;
    private volatile long window;
    private volatile boolean closed;

    /** Makes a pressure of zero, for a bus whose subscriptions each queue this many bytes. */
    public Pressure(long window) {
        this.window = window;
    }

    /** From zero to {@link #MAX}. */
    public int level() {
        return level;
    }

    /** The bytes that each of the bus's subscriptions may queue. */
    public long window() {
        return window;
    }

    /** Whether the bus is closed. */
    public boolean isClosed() {
        return closed;
    }

    /** Sets the window. */
    public void setWindow(long bytes) {
        window = bytes;
    }

    /** Sets the level and runs the watchers. They lock other buses' queues, so the caller must hold no queue's lock. */
    public void setLevel(int next) {
        if (next != level) {
            level = next;
            watchers.forEach(Runnable::run);
        }
    }

    /** Runs the watcher after each change of the level. */
    public void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    /** Forgets a watcher. */
    public void unwatch(Runnable watcher) {
        watchers.remove(watcher);
    }

    /** Drops the level to zero, and forgets the watchers. */
    public void close() {
        closed = true;
        setLevel(0);
        watchers.clear();
    }
}
