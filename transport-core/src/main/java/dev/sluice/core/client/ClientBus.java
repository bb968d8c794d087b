package dev.sluice.core.client;

import dev.sluice.Bus;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.runtime.Announcer;
import dev.sluice.runtime.Closer;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.runtime.SerialExecutor;
import dev.sluice.runtime.Workers;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Bus} over any session. Thread-safe. */
public final class ClientBus implements Bus {
    private final ClientConfig config;
    private final Supplier<Deadline> publishDeadline;
    private final Workers workers = new Workers(this::onNoThread);
    private final Callbacks callbacks = new Callbacks(workers);
    private final Closer closer;
    private final Threads threads;
    private final Outbox outbox;
    private final Client client;
    private final Session session;
    private final Subscriptions subscriptions;

    /** The last tag found valid. Racy on purpose: any value that a thread sees here is a valid tag. */
    private String validTag = "?";

    private ClientBus(ClientConfig config, Options options, Threads.Source loops, Function<Client, Session> sessions) {
        this.config = config;
        this.publishDeadline = () -> Deadline.after(config.publishTimeout());
        var lane = new SerialExecutor(workers);
        var notices = new RateLimitedLog("client", lane);
        var handlerNotices = new RateLimitedLog("client.handlers", lane);
        var announcer = new Announcer(options, workers, handlerNotices);
        this.outbox = new Outbox(config.queueSize(), callbacks, new RateLimitedLog("client.publishes", lane));
        this.closer = new Closer("bus", workers, notices, this::teardown);
        this.threads = loops.start(workers, notices, closer::onFatal);
        this.client = new Client(config, threads.reader(), threads.writer(), outbox, announcer, notices);
        try {
            this.session = sessions.apply(client);
        } catch (RuntimeException e) {
            threads.release().accept(Deadline.after(Closer.TEARDOWN));
            throw e;
        }
        this.subscriptions = new Subscriptions(client, session, workers, callbacks, handlerNotices);
    }

    /** Connects, waiting for the first attempt unless the client is lazy. */
    public static Bus connect(
            ClientConfig config, Options options, Threads.Source loops, Function<Client, Session> sessions) {
        if (!options.rules().isEmpty()) {
            throw new IllegalArgumentException(
                    "rules are enforced by a hub; give them to Hub.bind, not to Bus.connect");
        }
        var bus = new ClientBus(config, options, loops, sessions);
        try {
            CompletableFuture<Void> connected = bus.session.start();
            if (!config.lazy()) {
                Deadline.after(config.connectTimeout())
                        .await(connected, "the hub (connectTimeout)", bus.session::diagnosis);
            }
            return bus;
        } catch (RuntimeException e) {
            bus.close();
            throw e;
        }
    }

    @Override
    public void publish(String tag, Payload payload) {
        enqueue(tag, payload, null, publishDeadline);
    }

    @Override
    public boolean tryPublish(String tag, Payload payload) {
        return enqueue(tag, payload, null, null);
    }

    @Override
    public CompletableFuture<Void> publishWithReceipt(String tag, Payload payload) {
        Deadline deadline = publishDeadline.get();
        // A continuation must not wait for the line in which it stands.
        if (!workers.isCurrent() || subscriptions.consumers.current() != null) {
            callbacks.awaitRoom(deadline);
        }
        var receipt = new CompletableFuture<Void>();
        enqueue(tag, payload, receipt, () -> deadline);
        return receipt;
    }

    /** Without a deadline it does not wait. It asks for one only when the queue is full, since that reads the clock. */
    @SuppressWarnings("ReferenceEquality") // The same object needs no second check; an equal one merely gets one.
    private boolean enqueue(
            String tag,
            Payload given,
            @Nullable CompletableFuture<Void> receipt,
            @Nullable Supplier<Deadline> deadline) {
        if (tag != validTag) {
            Text.checkedLength("tag", tag, Text.MAX_TAG_BYTES);
            validTag = tag;
        }
        Payload payload = session.prepare(tag, given);
        Mailbox consumer = subscriptions.consumers.current();
        if (consumer != null) {
            consumer.onPublish();
        }
        boolean handler = consumer != null;
        if (!outbox.offer(tag, payload, handler, receipt)) {
            if (deadline == null) {
                session.onAwaited();
                return false;
            }
            outbox.put(tag, payload, handler, receipt, deadline.get(), session);
        }
        session.onQueued(payload.size());
        return true;
    }

    @Override
    public void flush() {
        flush(config.publishTimeout());
    }

    @Override
    public void flush(Duration timeout) {
        outbox.flush(Deadline.after(timeout), session);
    }

    @Override
    public Subscription subscribe(SubscribeOptions options, Handler handler) {
        return subscriptions.await(subscriptions.withHandler(options, handler));
    }

    @Override
    public CompletableFuture<Subscription> subscribeAsync(SubscribeOptions options, Handler handler) {
        Subscriptions.Handle handle = subscriptions.withHandler(options, handler);
        return subscriptions.whenLive(handle, handle);
    }

    @Override
    public Inbox inbox(SubscribeOptions options) {
        return subscriptions.await(subscriptions.forPolling(options));
    }

    @Override
    public CompletableFuture<Inbox> inboxAsync(SubscribeOptions options) {
        Subscriptions.InboxHandle handle = subscriptions.forPolling(options);
        return subscriptions.whenLive(handle, handle);
    }

    @Override
    public Status status() {
        closer.requireOpen();
        CompletableFuture<Status> answer = session.status();
        try {
            return Deadline.after(config.connectTimeout())
                    .await(answer, "the status (connectTimeout)", session::diagnosis);
        } finally {
            answer.cancel(false);
        }
    }

    @Override
    public void close() {
        subscriptions.dropFailed();
        closer.close(config.closeTimeout(), !workers.isCurrent() && !subscriptions.consumers.isHandler());
    }

    private Teardown teardown() {
        return new Teardown(client, session, subscriptions, workers, threads);
    }

    private void onNoThread(Throwable cause) {
        threads.reader().execute(() -> closer.onFatal(cause));
    }
}
