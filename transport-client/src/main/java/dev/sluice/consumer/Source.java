package dev.sluice.consumer;

import dev.sluice.SluiceException;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A subscription, as the origin of the events that its consumers handle. Thread-safe. */
public final class Source {
    final Pressure pressure;

    private final String name;

    /** Threads refer to their states weakly, so the inboxes that they poll keep those alive. */
    private final Map<Thread, ConsumerState> pollers = new WeakHashMap<>(2);

    /** Null once the subscription is closed. */
    private volatile @Nullable Runnable onFirstPublish;

    private volatile boolean republishes;
    private volatile boolean jammed;

    /** Makes a source on the bus with this pressure. The task runs when one of its consumers first publishes. */
    public Source(String name, Pressure pressure, Runnable onFirstPublish) {
        this.name = name;
        this.pressure = pressure;
        this.onFirstPublish = onFirstPublish;
    }

    /** Whether one of its consumers has ever published. */
    public boolean republishes() {
        return republishes;
    }

    /** Notes that the hub has stopped waiting for it, because its handler's own events had filled the log. */
    public void onJammed() {
        jammed = true;
    }

    /** Ends it. A thread that only polled it is no consumer any more. */
    public synchronized void close() {
        onFirstPublish = null;
        pollers.clear();
    }

    boolean isClosed() {
        return onFirstPublish == null;
    }

    void throwIfJammed() {
        if (jammed) {
            jammed = false;
            throw new SluiceException(
                    SluiceException.Reason.QUEUE_FULL,
                    "the handler of " + name + " publishes more than it consumes: its events filled the hub's log until"
                            + " its hold ran out, and this one was not published; break the loop, or raise logSize");
        }
    }

    void onPublish() {
        if (!republishes) {
            republishes = true;
            Runnable task = onFirstPublish;
            if (task != null) {
                task.run();
            }
        }
    }

    synchronized void keep(ConsumerState poller) {
        if (!isClosed()) {
            pollers.put(Thread.currentThread(), poller);
        }
    }
}
