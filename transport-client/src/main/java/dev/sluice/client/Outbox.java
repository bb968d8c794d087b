package dev.sluice.client;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.consumer.ConsumerState;
import dev.sluice.consumer.Pressure;
import dev.sluice.runtime.Deadline;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state of the publish queue, under one lock. Users' threads reach it through {@link Publisher}, and the session
 * through {@link PublishQueue}. It calls the session only when it does not hold the lock. Thread-safe.
 */
final class Outbox {
    /** What a slot and a payload's object cost beyond their bytes. */
    private static final int OVERHEAD = 64;

    /** The most that a received event shares with others. A larger array is its publisher's own, and counts as this much. */
    private static final int MAX_NEIGHBOURS = 4096;

    final Slots slots = new Slots();
    volatile long first;
    volatile long sent;
    volatile long awaited;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition settled = lock.newCondition();
    private final Queue<BlockedPublish> ordinaryLine = new ArrayDeque<>();
    private final Queue<BlockedPublish> consumerLine = new ArrayDeque<>();
    private final Claims claims = new Claims(() -> adjust(unchanged -> {}));
    private final QueueLimits limits;
    private final Outcomes outcomes;
    private final Pressure ownBus;
    private final Runnable onClaimChanged;

    private long end;
    private @Nullable SluiceException closed;
    private boolean openToHandlers = true;
    private boolean abandoned;

    Outbox(long queueSize, Outcomes outcomes, Pressure ownBus, Runnable onClaimChanged) {
        this.limits = new QueueLimits(queueSize);
        this.outcomes = outcomes;
        this.ownBus = ownBus;
        this.onClaimChanged = onClaimChanged;
    }

    /** Queues an event if there is room now and nobody is waiting for it. */
    boolean offer(
            String tag,
            Payload payload,
            @Nullable Extras extras,
            @Nullable ConsumerState consumer,
            @Nullable CompletableFuture<Void> receipt) {
        lock.lock();
        try {
            requireOpen(consumer);
            if (lineOf(consumer).isEmpty() && tryAppend(tag, payload, extras, consumer, receipt)) {
                if (consumer != null && !ordinaryLine.isEmpty() && limits.hasAmpleRation()) {
                    serve(ordinaryLine);
                }
                return true;
            }
            awaited = end;
            if (consumer != null && first < end) {
                claims.awaitOutcomes(consumer, first + 1);
            }
            return false;
        } finally {
            unlock();
        }
    }

    /** Puts an event at the end of its account's line. */
    void join(BlockedPublish event) {
        lock.lock();
        try {
            requireOpen(event.consumer);
            lineOf(event.consumer).add(event);
            if (event.consumer != null) {
                claims.block(event.consumer);
            }
            serve(lineOf(event.consumer));
        } finally {
            unlock();
        }
    }

    /** Takes an event out of its line, and says whether it was still there. */
    boolean leave(BlockedPublish event) {
        lock.lock();
        try {
            boolean waiting = lineOf(event.consumer).remove(event);
            if (waiting) {
                decide(event, null);
                review();
            }
            return waiting;
        } finally {
            unlock();
        }
    }

    /** Asks for the outcome of everything that is queued now. */
    Flush beginFlush(@Nullable ConsumerState consumer) {
        lock.lock();
        try {
            if (abandoned && closed != null) {
                throw Deadline.rethrown(closed);
            }
            awaited = end;
            if (consumer != null && first < end) {
                claims.awaitOutcomes(consumer, end);
            }
            return new Flush(end, outcomes.failures.mark());
        } finally {
            unlock();
        }
    }

    /** Waits until the deadline, and returns how many of a flush's events still have no outcome. */
    long await(Flush flush, Deadline deadline) throws InterruptedException {
        lock.lock();
        try {
            while (first < flush.end && deadline.leftNanos() > 0) {
                settled.awaitNanos(deadline.leftNanos());
            }
            return Math.max(0, flush.end - first);
        } finally {
            lock.unlock();
        }
    }

    /** The failures that nobody had been told of when a flush began, or that came since. */
    @Nullable
    SluiceException endFlush(Flush flush) {
        lock.lock();
        try {
            SluiceException failure = outcomes.failures.report(flush.mark);
            return (failure != null && abandoned && closed != null)
                    ? new SluiceException(closed.reason(), closed.getMessage() + "; " + failure.getMessage())
                    : failure;
        } finally {
            lock.unlock();
        }
    }

    long end() {
        lock.lock();
        try {
            return end;
        } finally {
            lock.unlock();
        }
    }

    Outcomes.Totals totals() {
        lock.lock();
        try {
            return outcomes.totals(end - first);
        } finally {
            lock.unlock();
        }
    }

    long limit(boolean consumer) {
        lock.lock();
        try {
            return limits.limit(consumer);
        } finally {
            lock.unlock();
        }
    }

    FlowControl.Claim claim() {
        lock.lock();
        try {
            return claims.take();
        } finally {
            lock.unlock();
        }
    }

    void settle(long until, @Nullable SluiceException failure) {
        lock.lock();
        try {
            long from = first;
            long stop = Math.max(from, Math.min(until, end));
            for (long number = from; number < stop; number++) {
                int cost = slots.cost(number);
                limits.refund(cost < 0, Math.abs(cost));
            }
            slots.remove(from, stop);
            first = stop;
            outcomes.report(from, stop, failure);
            settled.signalAll();
            review();
        } finally {
            unlock();
        }
    }

    /** Changes the limits, and lets in whoever fits them now. */
    void adjust(Consumer<QueueLimits> change) {
        lock.lock();
        try {
            change.accept(limits);
            review();
        } finally {
            unlock();
        }
    }

    /** Refuses further events, from everyone or from all but this bus's own handlers. */
    void close(SluiceException reason, boolean toHandlers) {
        lock.lock();
        try {
            closed = reason;
            openToHandlers &= !toHandlers;
            for (Queue<BlockedPublish> line : List.of(ordinaryLine, consumerLine)) {
                List<BlockedPublish> refused =
                        line.stream().filter(event -> !isOpenTo(event.consumer)).toList();
                line.removeIf(event -> !isOpenTo(event.consumer));
                refused.forEach(event -> decide(event, reason));
            }
            review();
        } finally {
            unlock();
        }
    }

    /**
     * Fails whatever is left, and reports the failures since the closing flush began.
     *
     * @param stopped whether the session has stopped, so that what it has not sent yet never will be
     */
    @Nullable
    SluiceException abandon(Flush flush, boolean stopped, String why) {
        lock.lock();
        try {
            abandoned = true;
            settle(
                    stopped ? sent : end,
                    new SluiceException(
                            Reason.OUTCOME_UNKNOWN, "sent but unconfirmed, so the outcome is unknown: " + why));
            settle(end, new SluiceException(Reason.CLOSED, "unconfirmed and never sent: " + why));
            claims.close();
            return outcomes.failures.report(flush.mark);
        } finally {
            unlock();
        }
    }

    private boolean tryAppend(
            String tag,
            Payload payload,
            @Nullable Extras extras,
            @Nullable ConsumerState consumer,
            @Nullable CompletableFuture<Void> receipt) {
        int size = tag.length() + payload.size() + OVERHEAD + (extras == null ? 0 : extras.cost());
        int cost = size + neighbours(payload);
        if (!limits.admits(consumer != null, cost) && !mayBorrow(consumer, cost)) {
            return false;
        }
        slots.add(end, tag, payload, extras, consumer != null ? -cost : cost);
        end++;
        if ((limits.charge(consumer != null, cost, size) && awaited <= sent) || receipt != null) {
            awaited = end;
        }
        if (receipt != null) {
            outcomes.addReceipt(end - 1, receipt);
            if (consumer != null) {
                claims.awaitOutcomes(consumer, end);
            }
        }
        return true;
    }

    /** A forwarded payload keeps alive the array in which it arrived. The first of a run from one array pays for it. */
    private int neighbours(Payload payload) {
        if (payload.extraBytesKept(null) == 0) {
            return 0;
        }
        return Math.min(MAX_NEIGHBOURS, payload.extraBytesKept(first < end ? slots.payload(end - 1) : null));
    }

    private boolean mayBorrow(@Nullable ConsumerState consumer, int cost) {
        return consumer != null && limits.fitsTotal(cost) && claims.of(consumer).pressure() == Pressure.MAX;
    }

    private void review() {
        serve(consumerLine);
        serve(ordinaryLine);
        if (!claims.isIdle()) {
            claims.review(first);
        }
    }

    /** Queues a line's events in turn, for as long as the first one fits. */
    private void serve(Queue<BlockedPublish> line) {
        for (BlockedPublish next = line.peek(); next != null; next = line.peek()) {
            if (!tryAppend(next.tag, next.payload, next.extras, next.consumer, next.receipt)) {
                awaited = end;
                return;
            }
            decide(line.remove(), null);
        }
    }

    private void decide(BlockedPublish event, @Nullable SluiceException refusal) {
        if (event.consumer != null) {
            claims.unblock(event.consumer);
        }
        event.refusal = refusal;
        event.decided.countDown();
        event.onDecided.run();
    }

    private Queue<BlockedPublish> lineOf(@Nullable ConsumerState consumer) {
        return consumer == null ? ordinaryLine : consumerLine;
    }

    private void requireOpen(@Nullable ConsumerState consumer) {
        if (closed != null && !isOpenTo(consumer)) {
            throw Deadline.rethrown(closed);
        }
    }

    private boolean isOpenTo(@Nullable ConsumerState consumer) {
        return openToHandlers && consumer != null && consumer.isHandlerOf(ownBus);
    }

    private void unlock() {
        lock.unlock();
        if (claims.takeNews()) {
            onClaimChanged.run();
        }
    }

    /**
     * A wait for outcomes.
     *
     * @param end the number after its last event
     * @param mark what {@link Failures#mark} said at its start
     */
    record Flush(long end, long mark) {}
}
