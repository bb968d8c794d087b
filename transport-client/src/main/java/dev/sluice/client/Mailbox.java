package dev.sluice.client;

import dev.sluice.Delivery;
import dev.sluice.Gap;
import dev.sluice.SluiceException;
import dev.sluice.consumer.ConsumerState;
import dev.sluice.consumer.Pressure;
import dev.sluice.consumer.Source;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.NonBlocking;
import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands one subscription's deliveries from the session's thread to its handler or poller. Thread-safe. */
final class Mailbox {
    /** The subscription's first pattern, quoted for messages. */
    final String name;

    final Source source;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition arrived = lock.newCondition();
    private final Backlog backlog = new Backlog();
    private final ProgressMeter meter = new ProgressMeter();

    private @Nullable Runnable dispatcher;
    private boolean dispatching;
    private @Nullable SluiceException ended;
    private volatile boolean closed;

    Mailbox(String name, Pressure pressure) {
        this.name = name;
        this.source = new Source(name, pressure, () -> locked(() -> meter.tell(true)));
    }

    /** Sets what is run, at most one at a time, when there is something to take. It must take until there is nothing. */
    void consumeWith(Runnable starter) {
        dispatcher = starter;
    }

    /** Adds to the backlog, unless the subscription has ended, and wakes its consumer. */
    void receive(Consumer<Backlog> addition) {
        Runnable starter = null;
        lock.lock();
        try {
            if (ended != null) {
                return;
            }
            addition.accept(backlog);
            if (backlog.peek() != null || ended != null) {
                arrived.signalAll();
                starter = dispatching ? null : dispatcher;
                dispatching = true;
            }
        } finally {
            lock.unlock();
        }
        if (starter != null) {
            starter.run();
        }
    }

    /** Ends the subscription with a failure, which its consumer meets after what is queued. */
    void fail(SluiceException cause) {
        receive(unchanged -> ended = cause);
    }

    /** Takes the next delivery, waiting for it, and counts it as handled. */
    @Nullable
    Delivery poll(Duration timeout) {
        // Otherwise a loop that polls a backlog could not be stopped.
        if (Thread.currentThread().isInterrupted()) {
            throw Deadline.interrupted("an event");
        }
        DeliveryBatch batch;
        Delivery delivery;
        lock.lock();
        try {
            batch = awaitBatch(timeout);
            if (batch == null) {
                return null;
            }
            delivery = deliveryOf(batch);
            if (!advanceIn(batch)) {
                backlog.take();
                finish();
            }
        } catch (InterruptedException e) {
            throw Deadline.interrupted("an event");
        } finally {
            lock.unlock();
        }
        if (batch.events > 0) {
            ConsumerState.onPolled(source, batch.cost / batch.events);
        }
        return delivery;
    }

    /**
     * Is done with the batch in hand, and takes the next, unless told to take no more for now. When none is left of a
     * subscription that has failed, it throws that failure.
     */
    @Nullable
    DeliveryBatch next(boolean more) {
        lock.lock();
        try {
            finish();
            DeliveryBatch batch = more ? backlog.take() : null;
            if (more && batch == null && ended != null && !closed) {
                throw ended;
            }
            dispatching = !more || batch != null;
            return batch;
        } finally {
            lock.unlock();
        }
    }

    /** A batch's present delivery, for a consumer that takes it. A gap among events is counted here, since nobody looked before. */
    Delivery deliveryOf(DeliveryBatch batch) {
        Delivery delivery = batch.delivery();
        if (delivery instanceof Gap gap && batch.events > 0) {
            locked(() -> backlog.count(gap));
        }
        return delivery;
    }

    /** Counts a batch's present delivery as handled, and says whether to go on with its next. Mostly it takes no lock. */
    boolean advanceIn(DeliveryBatch batch) {
        if (!batch.advance() || closed) {
            return false;
        }
        if (!meter.isTold()) {
            locked(() -> meter.tell(false));
        }
        return true;
    }

    Position handled() {
        return locked(backlog::handled);
    }

    long queuedBytes() {
        return locked(backlog::bytes);
    }

    long queuedEvents() {
        return locked(backlog::events);
    }

    Losses losses() {
        return locked(backlog::losses);
    }

    void watch(long bytes, boolean cursor, DeliveryQueue.Watcher watcher) {
        locked(() -> meter.watch(bytes, cursor, watcher));
    }

    Progress progress() {
        return locked(() -> {
            Position handled = backlog.handled();
            DeliveryBatch oldest = backlog.oldestEvents();
            return new Progress(
                    handled,
                    meter.report(handled, !backlog.isEmpty()),
                    backlog.events(),
                    oldest == null ? 0 : oldest.millis,
                    source.republishes());
        });
    }

    boolean isClosed() {
        return closed;
    }

    /** Drops what is queued and wakes the consumer, and says whether it was open. */
    boolean close(SluiceException reason) {
        source.close();
        return locked(() -> {
            if (closed) {
                return false;
            }
            backlog.drop();
            closed = true;
            ended = reason;
            arrived.signalAll();
            return true;
        });
    }

    private @Nullable DeliveryBatch awaitBatch(Duration timeout) throws InterruptedException {
        if (backlog.peek() == null) {
            Deadline deadline = Deadline.after(timeout);
            if (ended == null && deadline.leftNanos() > 0) {
                NonBlocking.refuseWait("an event");
            }
            while (backlog.peek() == null && ended == null && deadline.leftNanos() > 0) {
                arrived.awaitNanos(deadline.leftNanos());
            }
            if (backlog.peek() == null && ended != null) {
                throw Deadline.rethrown(ended);
            }
        }
        return backlog.peek();
    }

    private void finish() {
        DeliveryBatch batch = backlog.finish();
        if (batch != null && !closed) {
            meter.onHandled(batch, backlog.isEmpty());
        }
    }

    private void locked(Runnable change) {
        lock.lock();
        try {
            change.run();
        } finally {
            lock.unlock();
        }
    }

    private <T> T locked(Supplier<T> read) {
        lock.lock();
        try {
            return read.get();
        } finally {
            lock.unlock();
        }
    }
}
