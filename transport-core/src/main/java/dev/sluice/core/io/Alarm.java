package dev.sluice.core.io;

import org.jspecify.annotations.Nullable;

/** A timer that can be set again and costs nothing while it is not set. It belongs to its loop. */
public final class Alarm {
    private final Loop loop;
    private final Runnable task;
    private @Nullable Runnable cancel;

    /** Makes an alarm that is not set. */
    public Alarm(Loop loop, Runnable task) {
        this.loop = loop;
        this.task = task;
    }

    /** Sets it, unless it is set already. */
    public void ensure(long delayNanos) {
        assert loop.inLoop();
        if (cancel == null) {
            cancel = loop.schedule(delayNanos, () -> {
                cancel = null;
                task.run();
            });
        }
    }

    /** Whether it is set. */
    public boolean isSet() {
        return cancel != null;
    }

    /** Unsets it. */
    public void cancel() {
        if (cancel != null) {
            cancel.run();
            cancel = null;
        }
    }
}
