package dev.sluice.core.client;

import dev.sluice.Delivery;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.runtime.SerialExecutor;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Opens and closes a bus's subscriptions. Thread-safe. */
final class Subscriptions {
    final Consumers consumers = new Consumers();

    private final Session session;
    private final Duration timeout;
    private final Executor workers;
    private final Retries retries;
    private final Executor callbacks;
    private final RateLimitedLog notices;
    private final Set<Mailbox> open = new HashSet<>();
    private @Nullable SluiceException closed;

    Subscriptions(Client client, Session session, Executor workers, Executor callbacks, RateLimitedLog notices) {
        this.session = session;
        this.timeout = client.config().connectTimeout();
        this.retries = new Retries(client.reader(), new SerialExecutor(workers));
        this.workers = workers;
        this.callbacks = callbacks;
        this.notices = notices;
    }

    Handle withHandler(SubscribeOptions options, Handler handler) {
        var mailbox = new Mailbox(options);
        Objects.requireNonNull(handler, "handler");
        mailbox.consumeWith(new Dispatcher(
                mailbox, handler, workers, retries, consumers, notices, cause -> close(mailbox, cause))::start);
        return new Handle(register(mailbox));
    }

    InboxHandle forPolling(SubscribeOptions options) {
        if (options.executor().isPresent()) {
            throw new IllegalArgumentException("an inbox takes no executor, since its caller polls; leave it out");
        }
        return new InboxHandle(register(new Mailbox(options)));
    }

    <H extends Handle> H await(H handle) {
        try {
            String what = "the subscription to "
                    + Text.quote(handle.mailbox.options().patterns().get(0)) + " (connectTimeout)";
            Deadline.after(timeout).await(handle.mailbox.live(), what, session::diagnosis);
            return handle;
        } catch (SluiceException e) {
            handle.close();
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Neither stage can fail.
    <S> CompletableFuture<S> whenLive(Handle handle, S result) {
        var future = new CompletableFuture<S>();
        future.whenComplete((value, failure) -> {
            if (failure != null) {
                handle.close();
            }
        });
        handle.mailbox
                .live()
                .whenComplete((unused, failure) -> callbacks.execute(() -> {
                    if (failure == null) {
                        future.complete(result);
                    } else {
                        future.completeExceptionally(failure);
                    }
                }));
        return future;
    }

    /** Ends all subscriptions. Their consumers first get what has arrived, and then hear of the failure. */
    void failAll(SluiceException reason) {
        refuseMore(reason).forEach(mailbox -> mailbox.fail(reason));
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
        refuseMore(reason).forEach(mailbox -> close(mailbox, reason));
    }

    private synchronized List<Mailbox> refuseMore(SluiceException reason) {
        closed = reason;
        return List.copyOf(open);
    }

    private synchronized Mailbox register(Mailbox mailbox) {
        if (closed != null) {
            throw Deadline.rethrown(closed);
        }
        session.subscribe(mailbox);
        open.add(mailbox);
        return mailbox;
    }

    private void close(Mailbox mailbox, SluiceException reason) {
        if (mailbox.close(reason)) {
            synchronized (this) {
                open.remove(mailbox);
            }
            session.unsubscribe(mailbox);
        }
    }

    /** A subscription as its owner holds it. */
    class Handle implements Subscription {
        final Mailbox mailbox;

        Handle(Mailbox mailbox) {
            this.mailbox = mailbox;
        }

        @Override
        public String cursor() {
            return mailbox.cursor();
        }

        @Override
        public void close() {
            Subscriptions.this.close(mailbox, new SluiceException(Reason.CLOSED, "the subscription is closed"));
        }
    }

    /** An inbox as its owner holds it. */
    final class InboxHandle extends Handle implements Inbox {
        InboxHandle(Mailbox mailbox) {
            super(mailbox);
        }

        @Override
        public @Nullable Delivery poll(Duration wait) {
            consumers.onPolled(mailbox);
            return mailbox.poll(wait);
        }
    }
}
