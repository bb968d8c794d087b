package dev.sluice.core.client;

import dev.sluice.Delivery;
import dev.sluice.Gap;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.core.wire.Cursor;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One subscription's queue, between the reader loop that posts and the consumer that takes. Thread-safe. */
public final class Mailbox {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition arrived = lock.newCondition();
    private final DeliveryBatch.Chain queue = new DeliveryBatch.Chain();
    private final CompletableFuture<Void> live = new CompletableFuture<>();
    private final SubscribeOptions options;

    private @Nullable Runnable consumer;
    private boolean consuming;
    private @Nullable DeliveryBatch inHand;
    private @Nullable SluiceException ended;
    private volatile boolean closed;

    private Cursor latest = Cursor.NONE;
    private long doneEpoch;
    private long donePosition;

    private final Consumption consumption = new Consumption();
    private volatile boolean republishes;
    private volatile boolean jammed;

    /** Makes an empty mailbox. */
    public Mailbox(SubscribeOptions options) {
        this.options = options;
    }

    /** What was asked for. */
    public SubscribeOptions options() {
        return options;
    }

    /** Completes, on a loop, when the subscription is live. */
    public CompletableFuture<Void> live() {
        return live;
    }

    /** Says that the subscription is live. */
    public void onLive() {
        live.complete(null);
    }

    /** Posts events, and empties the chain. */
    public void post(DeliveryBatch.Chain events) {
        DeliveryBatch last = events.last;
        if (last != null) {
            arrive(new Cursor(last.epoch, last.position), () -> queue.takeAll(events));
            events.clear();
        }
    }

    /** Posts a gap. */
    public void post(Gap gap, Cursor after) {
        arrive(after, () -> {
            if (!(queue.last instanceof GapBatch previous && previous.epoch == after.epoch() && previous.absorb(gap))) {
                var parcel = new GapBatch(gap, after);
                queue.link(parcel, parcel);
            }
        });
    }

    /** Says that nothing matches between what was posted and this place. */
    public void advance(Cursor place) {
        arrive(place, () -> {});
    }

    /** Ends the subscription with a failure, which its consumer meets after what is queued. */
    public void fail(SluiceException cause) {
        if (!live.completeExceptionally(cause)) {
            arrive(null, () -> ended = cause);
        }
    }

    /** Says that the hub cut it loose after its own handler's events had filled the log. */
    public void onJammed() {
        jammed = true;
    }

    /** The bytes of the events that are not handled yet. */
    public long queuedBytes() {
        return locked(() -> queue.bytes);
    }

    /** Asks to be told of the first consumption after each report and of this many bytes. */
    public void watch(long bytes, Watcher watcher) {
        locked(() -> consumption.watch(bytes, watcher));
    }

    /** The consumer's progress. */
    public Report report() {
        return locked(() -> {
            long consumed = consumption.report();
            DeliveryBatch oldest = inHand != null ? inHand : queue.first;
            while (oldest instanceof GapBatch) {
                oldest = oldest == inHand ? queue.first : oldest.next;
            }
            return oldest == null
                    ? new Report(consumed, 0, 0, republishes)
                    : new Report(consumed, Math.max(0, queue.events - oldest.handled()), oldest.millis(), republishes);
        });
    }

    /** The place up to which everything is handled. */
    public String cursor() {
        return locked(() -> {
            keepCursor();
            return new Cursor(doneEpoch, donePosition).toString();
        });
    }

    /** Takes the next delivery, waiting for it, and counts it as handled. */
    public @Nullable Delivery poll(Duration timeout) {
        // Otherwise a loop that polls a backlog could not be stopped.
        if (Thread.currentThread().isInterrupted()) {
            throw Deadline.interrupted("an event");
        }
        lock.lock();
        try {
            Deadline deadline = queue.first == null ? Deadline.after(timeout) : null;
            while (queue.first == null && ended == null && deadline != null && deadline.leftNanos() > 0) {
                arrived.awaitNanos(deadline.leftNanos());
            }
            DeliveryBatch parcel = queue.first;
            if (parcel != null) {
                Delivery delivery = parcel.delivery();
                if (!advanceIn(parcel)) {
                    queue.poll();
                    finish(parcel);
                }
                return delivery;
            }
            if (ended != null) {
                throw Deadline.rethrown(ended);
            }
            return null;
        } catch (InterruptedException e) {
            throw Deadline.interrupted("an event");
        } finally {
            lock.unlock();
        }
    }

    /** Sets what is run, at most one at a time, when there is something to take. It must take until there is nothing. */
    void consumeWith(Runnable starter) {
        consumer = starter;
    }

    /**
     * Is done with the parcel in hand, and takes the next, unless told to take no more for now. When none is left of a
     * subscription that has failed, it throws that failure.
     */
    @Nullable
    DeliveryBatch next(boolean more) {
        lock.lock();
        try {
            if (inHand != null) {
                finish(inHand);
            }
            inHand = more ? queue.poll() : null;
            if (more && inHand == null && ended != null && !closed) {
                throw ended;
            }
            consuming = !more || inHand != null;
            return inHand;
        } finally {
            lock.unlock();
        }
    }

    /** Counts a parcel's present delivery as handled, and says whether to go on with its next. Mostly it takes no lock. */
    boolean advanceIn(DeliveryBatch parcel) {
        if (!parcel.advance() || closed) {
            return false;
        }
        if (!consumption.isTold()) {
            locked(() -> consumption.add(0));
        }
        return true;
    }

    boolean isClosed() {
        return closed;
    }

    /** Drops what is queued and wakes the consumer, and says whether it was open. */
    boolean close(SluiceException reason) {
        live.completeExceptionally(reason);
        return locked(() -> {
            if (closed) {
                return false;
            }
            keepCursor();
            closed = true;
            ended = reason;
            queue.clear();
            arrived.signalAll();
            return true;
        });
    }

    /** Is told that its consumer is publishing. Throws, once, after that has jammed the bus. */
    void onPublish() {
        if (!republishes) {
            republishes = true;
            locked(() -> consumption.tell(true));
        }
        if (jammed && consumer != null) {
            jammed = false;
            throw new SluiceException(
                    Reason.QUEUE_FULL,
                    "the handler of " + Text.quote(options.patterns().get(0))
                            + " publishes more than it consumes: its events"
                            + " filled the hub's log until its hold ran out, and this one was not published;"
                            + " break the loop, or raise logSize");
        }
    }

    private void arrive(@Nullable Cursor place, Runnable change) {
        Runnable starter = null;
        lock.lock();
        try {
            if (ended != null) {
                return;
            }
            keepCursor();
            latest = place != null ? place : latest;
            change.run();
            if (queue.first != null || ended != null) {
                arrived.signalAll();
                starter = consuming ? null : consumer;
                consuming = true;
            }
        } finally {
            lock.unlock();
        }
        if (starter != null) {
            starter.run();
        }
    }

    private void keepCursor() {
        DeliveryBatch current = inHand != null ? inHand : queue.first;
        if (current != null) {
            keepCursorOf(current);
        } else if (!closed) {
            doneEpoch = latest.epoch();
            donePosition = latest.position();
        }
    }

    private void keepCursorOf(DeliveryBatch parcel) {
        if (parcel.handled() > 0) {
            doneEpoch = parcel.epoch;
            donePosition = parcel.handledPosition();
        }
    }

    private void finish(DeliveryBatch parcel) {
        keepCursorOf(parcel);
        if (parcel instanceof GapBatch || closed) {
            return;
        }
        queue.events -= parcel.events;
        queue.bytes -= parcel.cost;
        consumption.add(parcel.cost);
    }

    private void locked(Runnable change) {
        lock.lock();
        try {
            change.run();
        } finally {
            lock.unlock();
        }
    }

    private <T extends @Nullable Object> T locked(Supplier<T> read) {
        lock.lock();
        try {
            return read.get();
        } finally {
            lock.unlock();
        }
    }

    /** Is told that a report is due, at once or in a while. It must not block. */
    @FunctionalInterface
    public interface Watcher {
        /** Is told. */
        void onProgress(boolean urgent);
    }

    /**
     * A consumer's progress.
     *
     * @param consumedBytes the cost of everything that it has handled
     * @param queuedEvents the events that it has not
     * @param oldestMillis when the oldest of those was accepted
     * @param republishes whether it has ever published
     */
    public record Report(long consumedBytes, long queuedEvents, long oldestMillis, boolean republishes) {}
}
