package dev.sluice.client;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Counters;
import dev.sluice.Event;
import dev.sluice.Handler;
import dev.sluice.Headers;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.Presence;
import dev.sluice.PresenceListener;
import dev.sluice.Responder;
import dev.sluice.SluiceException;
import dev.sluice.StateListener;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.consumer.Pressure;
import dev.sluice.runtime.Announcer;
import dev.sluice.runtime.Closer;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.NonBlocking;
import dev.sluice.runtime.Platform;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.runtime.SerialExecutor;
import dev.sluice.runtime.WorkerPool;
import dev.sluice.runtime.Workers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link Bus} over any session. It makes the parts, and passes each call to one of them. Thread-safe. */
final class ClientBus implements Bus {
    private static final int EAGER_HANDLER_THREADS = 16;
    private static final int MAX_HANDLER_THREADS = 1024;

    /** What the bus can do over any session. */
    private static final Set<Capability> OWN_CAPABILITIES =
            Set.of(Capability.RECEIPT_TIMEOUT, Capability.COUNTERS, Capability.CLOSE_AND_WAIT);

    final ClientSettings settings;
    final Workers workers;
    final RateLimitedLog log;
    final ConnectionState connection;
    final Closer closer;
    final Pressure pressure;
    final Outbox outbox;
    final Session session;
    final Publisher publisher;
    final RunningHandlers handlers = new RunningHandlers();
    final Subscriptions subscriptions;
    final Requester requester;
    final Registrations registrations;

    final Callbacks callbacks;
    final Executor logger;

    /** The running bridges of which it is the source or the target. */
    final Set<ClientBridge> bridges = new CopyOnWriteArraySet<>();

    ClientBus(
            String address,
            ClientSettings settings,
            Options options,
            @Nullable Platform platform,
            Function<Client, Session> sessions) {
        if (!options.rules().isEmpty()) {
            throw new IllegalArgumentException(
                    "rules are enforced by a hub; give them to Hub.bind, not to Bus.connect");
        }
        this.settings = settings;
        this.workers = new Workers(this::onNoThread, platform);
        this.logger = platform == null ? new SerialExecutor(workers) : platform.log();
        this.log = new RateLimitedLog("client", logger);
        var handlerLog = new RateLimitedLog("client.handlers", logger);
        var announcer = new Announcer(options, workers, handlerLog);
        this.connection = new ConnectionState(address, settings.lazy(), announcer, log, workers);
        this.closer = new Closer("bus", workers, log, () -> new Teardown(this));
        this.callbacks = new Callbacks(workers);
        this.requester = new Requester(this, callbacks);
        this.registrations = new Registrations(this, workers);
        this.pressure = new Pressure(settings.window());
        var outcomes = new Outcomes(callbacks, new RateLimitedLog("client.publishes", logger));
        this.outbox = new Outbox(settings.queueSize, outcomes, pressure, this::onClaimChanged);
        this.session = sessions.apply(
                new Client(this, new PublishQueue(outbox), new FlowControl(outbox, pressure, settings.window())));
        this.publisher = new Publisher(outbox, session, pressure, settings.publishTimeout);
        WorkerPool pool = workers.newPool(EAGER_HANDLER_THREADS, MAX_HANDLER_THREADS);
        var retries = new SerialExecutor(pool);
        var dispatch = new Dispatcher.Shared(
                pool,
                (delay, task) -> workers.schedule(delay, () -> retries.execute(task)),
                handlers,
                handlerLog,
                session.runsHandlers() ? session::execute : null);
        this.subscriptions = new Subscriptions(session, settings.connectTimeout(), pressure, dispatch, callbacks);
    }

    /** Connects, waiting for the first attempt unless the client is lazy. */
    Bus open() {
        try {
            session.start();
            if (!settings.lazy()) {
                Deadline.after(settings.connectTimeout())
                        .await(connection.firstAttempt, "the hub (connectTimeout)", session::diagnosis);
            }
            return this;
        } catch (RuntimeException e) {
            close();
            if (e instanceof SluiceException failure && failure.reason() == SluiceException.Reason.UNREACHABLE) {
                throw new SluiceException(
                        failure.reason(), failure.getMessage() + "; or set lazy=true to wait for it", e.getCause());
            }
            throw e;
        }
    }

    @Override
    public boolean supports(Capability capability) {
        return OWN_CAPABILITIES.contains(capability) || session.capabilities().contains(capability);
    }

    @Override
    public void publish(String tag, Payload payload) {
        publisher.publish(tag, payload, null, null, settings.publishTimeout);
    }

    @Override
    public boolean tryPublish(String tag, Payload payload) {
        return publisher.publish(tag, payload, null, null, null);
    }

    @Override
    public CompletableFuture<Void> publishWithReceipt(String tag, Payload payload) {
        return publishWithReceipt(tag, payload, settings.publishTimeout);
    }

    @Override
    public CompletableFuture<Void> publishWithReceipt(String tag, Payload payload, Duration timeout) {
        return publishWithReceipt(tag, payload, Map.of(), timeout);
    }

    @Override
    public void publish(String tag, Payload payload, Map<String, String> headers) {
        publisher.publish(tag, payload, extrasOf(headers), null, settings.publishTimeout);
    }

    @Override
    public CompletableFuture<Void> publishWithReceipt(String tag, Payload payload, Map<String, String> headers) {
        return publishWithReceipt(tag, payload, extrasOf(headers), settings.publishTimeout);
    }

    @Override
    public CompletableFuture<Void> publishWithReceipt(
            String tag, Payload payload, Map<String, String> headers, Duration timeout) {
        return publishWithReceipt(tag, payload, extrasOf(headers), timeout);
    }

    CompletableFuture<Void> publishWithReceipt(String tag, Payload payload, @Nullable Extras extras, Duration timeout) {
        Duration left = Objects.requireNonNull(timeout, "timeout");
        // A continuation must not wait for the line in which it stands.
        if (callbacks.isFull() && (!workers.isCurrent() || handlers.isHandler())) {
            left = callbacks.awaitRoom(timeout);
        }
        CompletableFuture<Void> receipt = NonBlocking.future();
        publisher.publish(tag, payload, extras, receipt, left);
        return receipt;
    }

    @Override
    public void flush() {
        flush(settings.publishTimeout);
    }

    @Override
    public void flush(Duration timeout) {
        publisher.flush(Deadline.after(timeout));
    }

    @Override
    public Subscription subscribe(SubscribeOptions options, Handler handler) {
        return subscriptions.await(opened(subscriptions.withHandler(options, handler)));
    }

    @Override
    public CompletableFuture<Subscription> subscribeAsync(SubscribeOptions options, Handler handler) {
        Subscriptions.Handle handle = opened(subscriptions.withHandler(options, handler));
        return subscriptions.whenLive(handle, handle);
    }

    @Override
    public Subscription join(Membership membership, SubscribeOptions options, Handler handler) {
        requireGroups();
        // The refusal comes first, since the group that a join makes would outlast the call.
        NonBlocking.refuseWait("a place in a group");
        return subscriptions.await(opened(subscriptions.asMember(membership, options, handler)));
    }

    @Override
    public CompletableFuture<Subscription> joinAsync(Membership membership, SubscribeOptions options, Handler handler) {
        requireGroups();
        Subscriptions.Handle handle = opened(subscriptions.asMember(membership, options, handler));
        return subscriptions.whenLive(handle, handle);
    }

    @Override
    public boolean deleteGroup(String name) {
        String checked = Membership.of(name).group();
        closer.requireOpen();
        requireGroups();
        NonBlocking.refuseWait("the deletion of a group");
        CompletableFuture<Boolean> answer = session.deleteGroup(checked);
        try {
            return Deadline.after(settings.connectTimeout())
                    .await(answer, "the deletion of a group (connectTimeout)", session::diagnosis);
        } finally {
            answer.cancel(false);
        }
    }

    @Override
    public Inbox inbox(SubscribeOptions options) {
        return subscriptions.await(opened(subscriptions.forPolling(options)));
    }

    @Override
    public CompletableFuture<Inbox> inboxAsync(SubscribeOptions options) {
        Subscriptions.InboxHandle handle = opened(subscriptions.forPolling(options));
        return subscriptions.whenLive(handle, handle);
    }

    @Override
    public Event request(String tag, Payload payload, Duration timeout) {
        return requester.request(tag, payload, timeout);
    }

    @Override
    public CompletableFuture<Event> requestAsync(String tag, Payload payload, Duration timeout) {
        return requester.requestAsync(tag, payload, timeout);
    }

    @Override
    public Subscription serve(String pattern, Responder responder) {
        // The refusal comes first, since a server could be given a request before it is closed again.
        NonBlocking.refuseWait("a new server");
        return registrations.serve(pattern, responder).await();
    }

    @Override
    public CompletableFuture<Subscription> serveAsync(String pattern, Responder responder) {
        return registrations.serve(pattern, responder).whenLive(callbacks);
    }

    @Override
    public List<Presence> present() {
        return registrations.present();
    }

    @Override
    public Subscription watchPresence(PresenceListener listener) {
        return registrations.watch(listener).registration.await();
    }

    @Override
    public CompletableFuture<Subscription> watchPresenceAsync(PresenceListener listener) {
        return registrations.watch(listener).registration.whenLive(callbacks);
    }

    @Override
    public Bridge bridgeTo(Bus target, BridgeOptions options) {
        return ClientBridge.start(this, target, options);
    }

    /** Subscribes for a consumer that takes from the mailbox itself, and is told when there is something to take. */
    Subscriptions.Handle subscribeDirectly(SubscribeOptions options, Runnable starter) {
        return opened(subscriptions.withStarter(options, starter));
    }

    @Override
    public Status status() {
        closer.requireOpen();
        CompletableFuture<Status> answer = session.status();
        try {
            return Deadline.after(settings.connectTimeout())
                    .await(answer, "the status (connectTimeout)", session::diagnosis);
        } finally {
            answer.cancel(false);
        }
    }

    @Override
    public StateListener.State state() {
        return closer.isOpen() ? connection.state() : StateListener.State.CLOSED;
    }

    @Override
    public Counters counters() {
        return subscriptions.counters(outbox.totals(), connection.reconnects());
    }

    @Override
    public void close() {
        subscriptions.dropFailed();
        closer.close(settings.closeTimeout, !workers.isCurrent() && !handlers.isHandler());
    }

    private @Nullable Extras extrasOf(Map<String, String> headers) {
        if (headers.isEmpty()) {
            return null;
        }
        var extras = new Extras(Headers.checked(headers), null);
        if (!supports(Capability.HEADERS)) {
            throw session.unsupported(Capability.HEADERS);
        }
        return extras;
    }

    private void requireGroups() {
        if (!supports(Capability.GROUPS)) {
            throw session.unsupported(Capability.GROUPS);
        }
    }

    private <H> H opened(H handle) {
        outbox.adjust(QueueLimits::onSubscribed);
        return handle;
    }

    private void onClaimChanged() {
        session.onClaimChanged();
    }

    private void onNoThread(Throwable cause) {
        session.execute(() -> closer.onFatal(cause));
    }
}
