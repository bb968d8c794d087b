package dev.sluice.client;

import dev.sluice.Capability;
import dev.sluice.Counters;
import dev.sluice.Delivery;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.consumer.Pressure;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.NonBlocking;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Opens and closes a bus's subscriptions. Thread-safe. */
final class Subscriptions {
    private final Session session;
    private final Duration timeout;
    private final Pressure pressure;
    private final Dispatcher.Shared dispatch;
    private final Callbacks callbacks;
    private final Set<DeliveryQueue> open = new LinkedHashSet<>();
    private @Nullable SluiceException closed;

    /** What the subscriptions that are no longer open have lost. */
    private Losses pastLosses = Losses.NONE;

    Subscriptions(
            Session session, Duration timeout, Pressure pressure, Dispatcher.Shared dispatch, Callbacks callbacks) {
        this.session = session;
        this.timeout = timeout;
        this.pressure = pressure;
        this.dispatch = dispatch;
        this.callbacks = callbacks;
    }

    Handle withHandler(SubscribeOptions options, Handler handler) {
        Objects.requireNonNull(handler, "handler");
        return withHandler(new DeliveryQueue(options, pressure), handler);
    }

    Handle asMember(Membership membership, SubscribeOptions options, Handler handler) {
        Objects.requireNonNull(membership, "membership");
        Objects.requireNonNull(handler, "handler");
        return withHandler(new DeliveryQueue(options, membership, pressure), handler);
    }

    private Handle withHandler(DeliveryQueue queue, Handler handler) {
        queue.mailbox.consumeWith(
                new Dispatcher(
                        queue.mailbox,
                        handler,
                        queue.options().executor().orElse(null),
                        dispatch,
                        cause -> close(queue, cause))::start);
        return new Handle(register(queue));
    }

    Handle withStarter(SubscribeOptions options, Runnable starter) {
        var queue = new DeliveryQueue(options, pressure);
        queue.mailbox.consumeWith(starter);
        return new Handle(register(queue));
    }

    InboxHandle forPolling(SubscribeOptions options) {
        if (options.executor().isPresent()) {
            throw new IllegalArgumentException("an inbox takes no executor, since its caller polls; leave it out");
        }
        return new InboxHandle(register(new DeliveryQueue(options, pressure)));
    }

    <H extends Handle> H await(H handle) {
        try {
            String what = "the subscription to " + handle.queue.mailbox.name + " (connectTimeout)";
            Deadline.after(timeout).await(handle.queue.live, what, session::diagnosis);
            return handle;
        } catch (SluiceException e) {
            handle.close();
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Neither stage can fail.
    <S> CompletableFuture<S> whenLive(Handle handle, S result) {
        CompletableFuture<S> future = NonBlocking.future();
        future.whenComplete((value, failure) -> {
            if (failure != null) {
                handle.close();
            }
        });
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        handle.queue.live.whenComplete((unused, failure) -> callbacks.complete(future, result, failure, context));
        return future;
    }

    /** Ends all subscriptions. Their consumers first get what has arrived, and then hear of the failure. */
    void failAll(SluiceException reason) {
        refuseMore(reason).forEach(queue -> queue.fail(reason));
    }

    /** Stops the deliveries that go on after {@link #failAll}, if there are any. */
    void dropFailed() {
        SluiceException reason;
        synchronized (this) {
            reason = closed;
        }
        if (reason != null) {
            dropAll(reason);
        }
    }

    /** Stops all deliveries at once. */
    void dropAll(SluiceException reason) {
        refuseMore(reason).forEach(queue -> close(queue, reason));
    }

    /** Adds the subscriptions' counts to those of the rest of the bus. */
    synchronized Counters counters(Outcomes.Totals published, long reconnects) {
        Losses all = pastLosses;
        var each = new ArrayList<Counters.OfSubscription>();
        for (DeliveryQueue queue : open) {
            Losses own = queue.mailbox.losses();
            all = all.plus(own);
            each.add(new Counters.OfSubscription(
                    queue.options().patterns(), queue.mailbox.queuedEvents(), own.gaps(), own.events()));
        }
        return new Counters(
                published.queued(),
                published.accepted(),
                published.refused(),
                published.unknown(),
                reconnects,
                all.gaps(),
                all.events(),
                List.copyOf(each));
    }

    private synchronized List<DeliveryQueue> refuseMore(SluiceException reason) {
        closed = reason;
        return List.copyOf(open);
    }

    private synchronized DeliveryQueue register(DeliveryQueue queue) {
        try {
            if (closed != null) {
                throw Deadline.rethrown(closed);
            }
            for (Capability needed : queue.options().capabilities()) {
                if (!session.capabilities().contains(needed)) {
                    throw needed.unsupported();
                }
            }
            session.subscribe(queue);
        } catch (RuntimeException e) {
            queue.mailbox.source.close();
            throw e;
        }
        open.add(queue);
        return queue;
    }

    private void close(DeliveryQueue queue, SluiceException reason) {
        queue.live.completeExceptionally(reason);
        if (queue.mailbox.close(reason)) {
            synchronized (this) {
                open.remove(queue);
                pastLosses = pastLosses.plus(queue.mailbox.losses());
            }
            session.unsubscribe(queue);
        }
    }

    /** A subscription as its owner holds it. */
    class Handle implements Subscription {
        final DeliveryQueue queue;

        Handle(DeliveryQueue queue) {
            this.queue = queue;
        }

        @Override
        public String cursor() {
            Position handled = queue.mailbox.handled();
            return handled.equals(Position.NONE) ? "" : session.cursor(handled);
        }

        @Override
        public void close() {
            Subscriptions.this.close(queue, new SluiceException(Reason.CLOSED, "the subscription is closed"));
        }

        @Override
        public void closeAndWait(Duration wait) {
            Deadline deadline = Deadline.after(wait);
            close();
            dispatch.running().awaitReturn(queue.mailbox, deadline);
        }
    }

    /** An inbox as its owner holds it. */
    final class InboxHandle extends Handle implements Inbox {
        InboxHandle(DeliveryQueue queue) {
            super(queue);
        }

        @Override
        public @Nullable Delivery poll(Duration wait) {
            return queue.mailbox.poll(wait);
        }
    }
}
