package dev.sluice.core.io;

import java.util.concurrent.atomic.AtomicBoolean;

/** Lets any thread ask for a task on a loop. Requests made before the task starts share one run. */
public final class Signal {
    private final AtomicBoolean raised = new AtomicBoolean();
    private final Loop loop;
    private final Runnable run;

    /** Makes a signal for this task. */
    public Signal(Loop loop, Runnable task) {
        this.loop = loop;
        this.run = () -> {
            raised.set(false);
            task.run();
        };
    }

    /** Makes sure that a run starts after this call. */
    public void raise() {
        if (!raised.get() && raised.compareAndSet(false, true)) {
            loop.execute(run);
        }
    }

    /** Whether a run is waiting to start. */
    public boolean isRaised() {
        return raised.get();
    }
}
