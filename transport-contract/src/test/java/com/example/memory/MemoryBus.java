package com.example.memory;

import dev.sluice.Bus;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A client: it checks arguments, waits within its deadlines, and leaves the rest to its outbox and its feeds. */
final class MemoryBus implements Bus {
    final Set<Feed> feeds = new LinkedHashSet<>();
    final Outbox outbox;

    private final Place place;
    private final Config config;
    private final Sender sender;
    private final Callbacks callbacks;
    private final Set<Dispatcher> dispatchers = new LinkedHashSet<>();
    private boolean closing;
    private boolean closed;

    MemoryBus(Place place, Config config, Options options) {
        this.place = place;
        this.config = config;
        this.sender = new Sender(Sender.Proof.NONE, "", config.name());
        this.outbox = new Outbox(place, config, sender);
        this.callbacks = new Callbacks(options);
    }

    Bus open() {
        synchronized (place) {
            if (place.hub != null) {
                onHubBound(place.hub);
            } else if (!config.lazy()) {
                throw place.noHub();
            }
            place.buses.add(this);
            return this;
        }
    }

    void onHubBound(MemoryHub hub) {
        for (Feed feed : feeds) {
            hub.serve(feed);
            Callbacks.start(() -> feed.live.complete(feed));
        }
        callbacks.tell(State.CONNECTED, null);
    }

    void onHubClosed() {
        callbacks.tell(State.DISCONNECTED, place.noHub());
    }

    Status.Client describe(boolean self) {
        return new Status.Client(
                sender,
                OptionalLong.empty(),
                self,
                List.of(),
                feeds.stream().map(Feed::status).toList());
    }

    @Override
    public void publish(String tag, Payload payload) {
        publish(tag, payload, null);
    }

    @Override
    public boolean tryPublish(String tag, Payload payload) {
        return offer(tag, payload, null, Duration.ZERO);
    }

    @Override
    public CompletableFuture<Void> publishWithReceipt(String tag, Payload payload) {
        var receipt = new CompletableFuture<Void>();
        publish(tag, payload, receipt);
        return receipt;
    }

    private void publish(String tag, Payload payload, @Nullable CompletableFuture<Void> receipt) {
        if (!offer(tag, payload, receipt, config.publishTimeout())) {
            throw new SluiceException(
                    Reason.QUEUE_FULL, "no room came within publishTimeout, " + config.publishTimeout());
        }
    }

    private boolean offer(String tag, Payload payload, @Nullable CompletableFuture<Void> receipt, Duration timeout) {
        Text.checkedLength("tag", tag, Text.MAX_TAG_BYTES);
        return awaitWhileOpen(() -> outbox.offer(tag, payload, receipt), timeout);
    }

    @Override
    public void flush() {
        flush(config.publishTimeout());
    }

    @Override
    public void flush(Duration timeout) {
        synchronized (place) {
            if (!awaitWhileOpen(outbox::isEmpty, timeout)) {
                throw new SluiceException(Reason.TIMEOUT, "no hub came to " + place.address + " within " + timeout);
            }
            outbox.report(List.of());
        }
    }

    @Override
    public Subscription subscribe(SubscribeOptions options, Handler handler) {
        return dispatch(inbox(options), handler);
    }

    @Override
    public CompletableFuture<Subscription> subscribeAsync(SubscribeOptions options, Handler handler) {
        return whenLive(dispatch(add(options), handler), Subscription.class);
    }

    @Override
    public Feed inbox(SubscribeOptions options) {
        synchronized (place) {
            if (!awaitWhileOpen(() -> place.hub != null, config.connectTimeout())) {
                throw place.noHub();
            }
            return add(options);
        }
    }

    @Override
    public CompletableFuture<Inbox> inboxAsync(SubscribeOptions options) {
        return whenLive(add(options), Inbox.class);
    }

    private Feed add(SubscribeOptions options) {
        synchronized (place) {
            if (closing) {
                throw isClosed();
            }
            var feed = new Feed(place, options, config.hold());
            feeds.add(feed);
            if (place.hub != null) {
                place.hub.serve(feed);
                feed.live.complete(feed);
            }
            return feed;
        }
    }

    private Feed dispatch(Feed feed, Handler handler) {
        var dispatcher = new Dispatcher(place, feed, handler);
        synchronized (place) {
            dispatchers.add(dispatcher);
        }
        Callbacks.start(() -> {
            dispatcher.run();
            synchronized (place) {
                dispatchers.remove(dispatcher);
            }
        });
        return feed;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing a feed cannot fail.
    private static <T> CompletableFuture<T> whenLive(Feed feed, Class<T> type) {
        CompletableFuture<T> result = feed.live.thenApply(type::cast);
        result.whenComplete((live, failure) -> {
            if (failure != null) {
                feed.close();
            }
        });
        return result;
    }

    @Override
    public Status status() {
        synchronized (place) {
            awaitWhileOpen(() -> place.hub != null, config.connectTimeout());
            if (place.hub == null) {
                throw place.noHub();
            }
            return place.hub.statusFor(this);
        }
    }

    @Override
    public void close() {
        synchronized (place) {
            if (closing) {
                return;
            }
            closing = true;
            for (Feed feed : List.copyOf(feeds)) {
                feed.close();
                if (!feed.isLive()) {
                    Callbacks.start(() -> feed.live.completeExceptionally(isClosed()));
                }
            }
            place.notifyAll();
            try {
                place.await(
                        () -> outbox.isEmpty() && dispatchers.stream().noneMatch(Dispatcher::isRunningElsewhere),
                        Place.deadline(config.closeTimeout()));
            } finally {
                finishClosing();
            }
        }
    }

    private void finishClosing() {
        closed = true;
        place.buses.remove(this);
        place.notifyAll();
        callbacks.tell(State.CLOSED, null);
        outbox.abandon();
        List<SluiceException> stillRunning = new ArrayList<>();
        for (Dispatcher dispatcher : dispatchers) {
            if (dispatcher.isRunningElsewhere()) {
                dispatcher.interrupt();
                stillRunning.add(new SluiceException(
                        Reason.TIMEOUT,
                        "the handler of " + dispatcher.feed.options.patterns() + " outlasted closeTimeout"));
            }
        }
        outbox.report(stillRunning);
    }

    /** Waits for a condition. Once closing has begun, only a running handler may still do so. */
    private boolean awaitWhileOpen(BooleanSupplier condition, Duration timeout) {
        return place.await(
                () -> {
                    if (closed || (closing && dispatchers.stream().noneMatch(Dispatcher::isRunningHere))) {
                        throw isClosed();
                    }
                    return condition.getAsBoolean();
                },
                Place.deadline(timeout));
    }

    private SluiceException isClosed() {
        return new SluiceException(Reason.CLOSED, "the bus to " + place.address + " is closed");
    }
}
