package dev.sluice.client;

import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.NonBlocking;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A bus's requests, with their deadlines. Thread-safe. */
final class Requester {
    /** The most that requests made without blocking may keep. */
    private static final long MAX_ASYNC_BYTES = 64 << 20;

    private static final int REQUEST_BYTES = 1024;

    private final ClientBus bus;
    private final Callbacks callbacks;
    private final AtomicLong asyncBytes = new AtomicLong();

    /** Each with whether a handler made it, which may go on while the bus closes. */
    private final Map<CompletableFuture<Event>, Boolean> open = new ConcurrentHashMap<>();

    private volatile @Nullable SluiceException closed;
    private volatile boolean closedToHandlers;

    Requester(ClientBus bus, Callbacks callbacks) {
        this.bus = bus;
        this.callbacks = callbacks;
    }

    Event request(String tag, Payload payload, Duration timeout) {
        check(tag, payload, timeout);
        NonBlocking.refuseWait("a reply");
        Deadline deadline = Deadline.after(timeout);
        CompletableFuture<Event> reply = send(tag, payload);
        try {
            if (!deadline.tryAwait(reply)) {
                throw Thread.currentThread().isInterrupted()
                        ? Deadline.interrupted("the reply to " + Text.quote(tag))
                        : timedOut(tag, timeout);
            }
            return deadline.await(reply, "a reply", bus.session::diagnosis);
        } finally {
            withdraw(reply);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Neither stage can fail.
    CompletableFuture<Event> requestAsync(String tag, Payload payload, Duration timeout) {
        check(tag, payload, timeout);
        long cost = REQUEST_BYTES + (long) payload.size();
        if (asyncBytes.getAndAdd(cost) >= MAX_ASYNC_BYTES) {
            asyncBytes.addAndGet(-cost);
            return CompletableFuture.failedFuture(new SluiceException(
                    Reason.QUEUE_FULL,
                    "the unanswered requests take " + MAX_ASYNC_BYTES + " bytes, which is the limit, so "
                            + Text.quote(tag) + " was not sent; wait for replies before sending more"));
        }
        CompletableFuture<Event> reply = send(tag, payload);
        Runnable stopTimer = bus.workers.scheduleCancellable(
                Deadline.after(timeout).leftNanos(), () -> reply.completeExceptionally(timedOut(tag, timeout)));
        CompletableFuture<Event> future = NonBlocking.future();
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        future.whenComplete((event, failure) -> withdraw(reply));
        reply.whenComplete((event, failure) -> {
            stopTimer.run();
            asyncBytes.addAndGet(-cost);
            callbacks.complete(future, event, failure, context);
        });
        return future;
    }

    /** Fails the open requests and refuses new ones. Those of handlers are spared unless it says otherwise. */
    void close(SluiceException reason, boolean toHandlers) {
        closedToHandlers |= toHandlers;
        closed = reason;
        open.forEach((reply, byHandler) -> {
            if (toHandlers || !byHandler) {
                reply.completeExceptionally(reason);
            }
        });
    }

    private void check(String tag, Payload payload, Duration timeout) {
        Text.checkedLength("tag", tag, Text.MAX_TAG_BYTES);
        Objects.requireNonNull(payload, "payload");
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException(
                    "the timeout is " + (timeout.isZero() ? "zero" : "negative") + " but must be more than zero");
        }
        if (!bus.supports(Capability.REQUESTS)) {
            throw bus.session.unsupported(Capability.REQUESTS);
        }
    }

    private CompletableFuture<Event> send(String tag, Payload payload) {
        boolean byHandler = bus.handlers.isHandler();
        SluiceException refusal = refusal(byHandler);
        if (refusal != null) {
            return CompletableFuture.failedFuture(refusal);
        }
        CompletableFuture<Event> reply = bus.session.request(tag, payload, Server.isResponding());
        open.put(reply, byHandler);
        // A close that began meanwhile may have missed it.
        refusal = refusal(byHandler);
        if (refusal != null) {
            reply.completeExceptionally(refusal);
        }
        return reply;
    }

    private @Nullable SluiceException refusal(boolean byHandler) {
        return byHandler && !closedToHandlers ? null : closed;
    }

    @SuppressWarnings("CollectionUndefinedEquality") // Futures are meant to be compared by identity.
    private void withdraw(CompletableFuture<Event> reply) {
        open.remove(reply);
        if (!reply.isDone()) {
            reply.cancel(false);
        }
    }

    private SluiceException timedOut(String tag, Duration timeout) {
        return new SluiceException(
                Reason.TIMEOUT,
                "no reply to " + Text.quote(tag) + " came within " + Deadline.spell(timeout)
                        + ", and the request may still run; "
                        + (bus.connection.state() == State.CONNECTED
                                ? "check the server and the hub, or allow more time"
                                : bus.session.diagnosis()));
    }
}
