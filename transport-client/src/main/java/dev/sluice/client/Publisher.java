package dev.sluice.client;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.consumer.ConsumerState;
import dev.sluice.consumer.Pressure;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.NonBlocking;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Publishes and flushes on users' threads, and does their waiting. Thread-safe. */
final class Publisher {
    private final Outbox outbox;
    private final Session session;
    private final Pressure ownBus;
    private final Duration publishTimeout;

    Publisher(Outbox outbox, Session session, Pressure ownBus, Duration publishTimeout) {
        this.outbox = outbox;
        this.session = session;
        this.ownBus = ownBus;
        this.publishTimeout = publishTimeout;
    }

    /** Queues an event, and says whether it could. Without a timeout it does not wait, and with one it throws instead. */
    boolean publish(
            String tag,
            Payload given,
            @Nullable Extras extras,
            @Nullable CompletableFuture<Void> receipt,
            @Nullable Duration timeout) {
        Text.checkedLength("tag", tag, Text.MAX_TAG_BYTES);
        Payload payload = session.prepare(tag, given);
        ConsumerState consumer = ConsumerState.current();
        if (consumer != null) {
            consumer.onPublishing(ownBus);
        }
        if (!outbox.offer(tag, payload, extras, consumer, receipt)) {
            session.onAwaited();
            if (timeout == null) {
                return false;
            }
            NonBlocking.refuseWait("room in the queue (queueSize)");
            awaitTurn(new BlockedPublish(tag, payload, extras, consumer, receipt), Deadline.after(timeout));
        }
        if (consumer != null) {
            consumer.onPublished(tag.length() + payload.size());
        }
        session.onQueued(payload.size());
        return true;
    }

    /** Waits for the outcome of everything queued so far, and throws for the failures that nobody has been told of. */
    void flush(Deadline deadline) {
        Outbox.Flush flush = beginFlush();
        if (outbox.first < flush.end()) {
            NonBlocking.refuseWait("a flush");
        }
        try {
            long unconfirmed = outbox.await(flush, deadline);
            if (unconfirmed > 0) {
                throw new SluiceException(
                        Reason.TIMEOUT,
                        "flush waited " + Deadline.spell(deadline.timeout()) + " and left "
                                + Failures.events(unconfirmed) + " unconfirmed, and still queued; "
                                + session.diagnosis());
            }
        } catch (InterruptedException e) {
            throw Deadline.interrupted("a flush");
        }
        SluiceException failure = outbox.endFlush(flush);
        if (failure != null) {
            throw failure;
        }
    }

    /** Waits for the outcome of everything, and reports nothing. An interrupt ends the wait and stays set. */
    Outbox.Flush drain(Deadline deadline) {
        Outbox.Flush flush = beginFlush();
        try {
            outbox.await(flush, deadline);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return flush;
    }

    private Outbox.Flush beginFlush() {
        Outbox.Flush flush = outbox.beginFlush(ConsumerState.current());
        if (outbox.first < flush.end()) {
            session.onAwaited();
        }
        return flush;
    }

    private void awaitTurn(BlockedPublish event, Deadline deadline) {
        outbox.join(event);
        session.onAwaited();
        try {
            if (!event.decided.await(deadline.leftNanos(), TimeUnit.NANOSECONDS) && outbox.leave(event)) {
                throw new SluiceException(
                        Reason.QUEUE_FULL,
                        "the queue of " + outbox.limit(event.consumer != null) + " bytes (queueSize) stayed full for "
                                + Deadline.spell(deadline.timeout())
                                + (deadline.timeout().equals(publishTimeout) ? " (publishTimeout)" : "") + ", so "
                                + Text.quote(event.tag) + " was not published; " + session.diagnosis());
            }
        } catch (InterruptedException e) {
            if (outbox.leave(event)) {
                throw Deadline.interrupted("room in the queue");
            }
            Thread.currentThread().interrupt();
        }
        if (event.refusal != null) {
            throw Deadline.rethrown(event.refusal);
        }
    }
}
