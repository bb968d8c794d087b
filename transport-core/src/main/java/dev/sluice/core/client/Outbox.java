package dev.sluice.core.client;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.syntax.Text;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A client's events from their publication to their outcome, indexed from 0. Users' threads add and wait; one sender at a
 * time reads and settles. Thread-safe.
 */
public final class Outbox {
    /** What a slot and a payload's object cost beyond their bytes. */
    private static final int OVERHEAD = 64;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final ArrayDeque<Receipt> receipts = new ArrayDeque<>();
    private final Failures failures = new Failures();
    private final Allowance allowance;
    private final Executor callbacks;
    private final RateLimitedLog notices;

    private volatile Slots slots = new Slots(16);
    private volatile long first;
    private long end;
    private volatile long sent;
    private volatile long awaited;
    private @Nullable SluiceException closedToOrdinary;
    private @Nullable SluiceException closedToAll;
    private boolean abandoned;

    /** Makes an outbox that completes receipts on the given executor. */
    public Outbox(long queueSize, Executor callbacks, RateLimitedLog notices) {
        this.allowance = new Allowance(queueSize);
        this.callbacks = callbacks;
        this.notices = notices;
    }

    /**
     * Queues an event if there is room now.
     *
     * @param handler whether a subscription's consumer publishes it
     */
    public boolean offer(String tag, Payload payload, boolean handler, @Nullable CompletableFuture<Void> receipt) {
        int cost = tag.length() + payload.size() + OVERHEAD;
        lock.lock();
        try {
            SluiceException closed = handler ? closedToAll : closedToOrdinary;
            if (closed != null) {
                throw Deadline.rethrown(closed);
            }
            if (!allowance.admits(handler, cost)) {
                awaited = end;
                return false;
            }
            Slots ring = slots.withRoom(first, end);
            if (ring != slots) {
                slots = ring;
            }
            ring.put(end, tag, payload, handler ? -cost : cost);
            if (receipt != null) {
                receipts.add(new Receipt(end, receipt));
            }
            end++;
            if ((allowance.charge(handler, cost) && awaited <= sent) || receipt != null) {
                awaited = end;
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Queues an event, waiting for room. */
    void put(
            String tag,
            Payload payload,
            boolean handler,
            @Nullable CompletableFuture<Void> receipt,
            Deadline deadline,
            Session session) {
        lock.lock();
        try {
            while (!offer(tag, payload, handler, receipt)) {
                if (deadline.leftNanos() == 0) {
                    throw new SluiceException(
                            Reason.QUEUE_FULL,
                            "the queue of " + allowance.limit(handler) + " bytes (queueSize) stayed full for "
                                    + Deadline.spell(deadline.timeout()) + " (publishTimeout), so " + Text.quote(tag)
                                    + " was not published; " + session.diagnosis());
                }
                session.onAwaited();
                changed.awaitNanos(deadline.leftNanos());
            }
        } catch (InterruptedException e) {
            throw Deadline.interrupted("room in the queue");
        } finally {
            lock.unlock();
        }
    }

    /** Waits for the outcome of everything queued so far, and throws for the failures that nobody has been told of. */
    void flush(Deadline deadline, Session session) {
        lock.lock();
        try {
            if (abandoned && closedToAll != null) {
                throw Deadline.rethrown(closedToAll);
            }
            long mark = failures.mark();
            long target = end;
            if (!awaitOutcomes(target, deadline, session)) {
                throw new SluiceException(
                        Reason.TIMEOUT,
                        "flush waited " + Deadline.spell(deadline.timeout()) + " and left "
                                + Failures.events(target - first) + " unconfirmed, and still queued; "
                                + session.diagnosis());
            }
            SluiceException failure = failures.report(mark);
            if (failure != null) {
                throw (abandoned && closedToAll != null)
                        ? new SluiceException(
                                closedToAll.reason(), closedToAll.getMessage() + "; " + failure.getMessage())
                        : failure;
            }
        } catch (InterruptedException e) {
            throw Deadline.interrupted("a flush");
        } finally {
            lock.unlock();
        }
    }

    /** The index after the last event. The slots read after this call hold everything before it. */
    public long end() {
        lock.lock();
        try {
            return end;
        } finally {
            lock.unlock();
        }
    }

    /** The events. */
    public Slots slots() {
        return slots;
    }

    /** The index of the oldest event without an outcome. */
    public long first() {
        return first;
    }

    /** Somebody wants the outcomes before this index soon. */
    public long awaited() {
        return awaited;
    }

    /** The events before this index may have reached a hub. */
    public long sent() {
        return sent;
    }

    /** Records which events may have reached a hub. */
    public void setSent(long index) {
        sent = index;
    }

    /** Gives the events before an index, and without an outcome so far, this one: a failure, or null for accepted. */
    public void settle(long until, @Nullable SluiceException failure) {
        lock.lock();
        try {
            long stop = Math.min(until, end);
            long unwatched = Math.max(0, stop - first);
            Slots ring = slots;
            for (long index = first; index < stop; index++) {
                int cost = ring.clear(index);
                allowance.refund(cost < 0, Math.abs(cost));
            }
            first = Math.max(first, stop);
            for (; !receipts.isEmpty() && receipts.element().index < stop; unwatched--) {
                Receipt receipt = receipts.remove();
                callbacks.execute(() -> receipt.complete(failure));
            }
            if (failure != null && unwatched > 0) {
                failures.add(failure, unwatched);
                notices.warn(Failures.events(unwatched) + " failed: " + failure.getMessage());
            }
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** Fits the queue to the log of a hub at which this client has a subscription. */
    public void onSubscribed(long logSize) {
        adjust(() -> allowance.onSubscribed(logSize));
    }

    /** Holds ordinary threads back while the hub reads on for the sake of this client's handlers. */
    public void throttle(boolean on) {
        adjust(() -> allowance.throttle(on));
    }

    /** Lets throttled threads publish a little for what the client has consumed. */
    public void onConsumed(long bytes) {
        adjust(() -> allowance.onConsumed(bytes));
    }

    /** Refuses further events, from ordinary threads or from handlers too. */
    void close(SluiceException reason, boolean toHandlers) {
        adjust(() -> {
            closedToOrdinary = reason;
            closedToAll = toHandlers ? reason : closedToAll;
        });
    }

    /** Waits for the outcome of everything. An interrupt ends the wait and stays set. */
    long drain(Deadline deadline, Session session) {
        long mark = 0;
        lock.lock();
        try {
            mark = failures.mark();
            awaitOutcomes(end, deadline, session);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            lock.unlock();
        }
        return mark;
    }

    /** Fails whatever is left, once no sender runs any more, and reports the failures since {@link #drain} began. */
    @Nullable
    SluiceException abandon(long mark, String why) {
        lock.lock();
        try {
            abandoned = true;
            settle(
                    sent,
                    new SluiceException(
                            Reason.OUTCOME_UNKNOWN, "sent but unconfirmed, so the outcome is unknown: " + why));
            settle(end, new SluiceException(Reason.CLOSED, "unconfirmed and never sent: " + why));
            return failures.report(mark);
        } finally {
            lock.unlock();
        }
    }

    private boolean awaitOutcomes(long target, Deadline deadline, Session session) throws InterruptedException {
        if (first < target) {
            awaited = end;
            session.onAwaited();
        }
        while (first < target && deadline.leftNanos() > 0) {
            changed.awaitNanos(deadline.leftNanos());
        }
        return first >= target;
    }

    private void adjust(Runnable change) {
        lock.lock();
        try {
            change.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private record Receipt(long index, CompletableFuture<Void> future) {
        void complete(@Nullable SluiceException failure) {
            if (failure == null) {
                future.complete(null);
            } else {
                future.completeExceptionally(failure);
            }
        }
    }
}
