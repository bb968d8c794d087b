package dev.sluice.client;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.syntax.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** A lazy bus whose session does nothing until the test tells it to. */
final class ManualSession implements Session, AutoCloseable {
    final List<DeliveryQueue> subscriptions = new CopyOnWriteArrayList<>();
    final AtomicInteger claimChanges = new AtomicInteger();
    final Bus bus;
    Client client;
    PresenceWatch watch;
    CompletableFuture<Void> stopped = CompletableFuture.completedFuture(null);
    Duration timeToRelease = Duration.ofDays(1);

    /** Settings are written {@code name=value}. */
    ManualSession(Options options, String... settings) {
        var values = new HashMap<String, String>();
        var all = new ArrayList<>(List.of("lazy=true", "publishTimeout=1h", "closeTimeout=0"));
        all.addAll(List.of(settings));
        all.forEach(setting -> values.put(setting.split("=", 2)[0], setting.split("=", 2)[1]));
        bus = Client.connect("manual:", ClientSettings.of(new Settings(values)), options, given -> {
            client = given;
            return this;
        });
    }

    ManualSession(String... settings) {
        this(Options.defaults(), settings);
    }

    static Payload bytes(int size) {
        return Payload.wrap(new byte[size]);
    }

    /** Gives every subscription an event of this size. */
    void deliver(int size) {
        subscriptions.forEach(queue -> queue.post(new Plain(bytes(size)), size, Position.NONE));
    }

    /** Makes the calling thread a consumer of this bus, with an allowance of this size. */
    Inbox poll(int size) {
        Inbox inbox = bus.inbox("*");
        deliver(size);
        Delivery polled = inbox.poll(Duration.ZERO);
        if (polled == null) {
            throw new AssertionError("nothing was delivered");
        }
        return inbox;
    }

    /** Publishes until the queue takes no more, and returns how many events it took. */
    int fill(int size) {
        int taken = 0;
        while (bus.tryPublish("fill", bytes(size))) {
            taken++;
        }
        return taken;
    }

    List<String> queuedTags() {
        PublishQueue queue = client.publishQueue();
        return LongStream.range(queue.first(), queue.end()).mapToObj(queue::tag).toList();
    }

    void accept(long events) {
        client.publishQueue().settle(client.publishQueue().first() + events, null);
    }

    FlowControl flow() {
        return client.flowControl();
    }

    @Override
    public void start() {}

    @Override
    public void onQueued(int size) {}

    @Override
    public void onClaimChanged() {
        claimChanges.incrementAndGet();
    }

    @Override
    public void subscribe(DeliveryQueue subscription) {
        subscriptions.add(subscription);
        subscription.onLive();
    }

    @Override
    public void unsubscribe(DeliveryQueue subscription) {
        subscriptions.remove(subscription);
    }

    @Override
    public void watch(PresenceWatch opened) {
        watch = opened;
        opened.onSnapshot(List.of());
    }

    @Override
    public CompletableFuture<Status> status() {
        return new CompletableFuture<>();
    }

    @Override
    public String diagnosis() {
        return "the test has not answered";
    }

    @Override
    public CompletableFuture<Void> stop(Duration timeout) {
        return stopped;
    }

    @Override
    public void release(Duration timeout) {
        timeToRelease = timeout;
    }

    @Override
    public void close() {
        try {
            bus.close();
        } catch (SluiceException unconfirmed) {
            // Most tests leave events in the queue.
        }
    }

    private record Plain(Payload payload) implements Event {
        @Override
        public String tag() {
            return "in";
        }

        @Override
        public Instant time() {
            return Instant.EPOCH;
        }

        @Override
        public Sender sender() {
            return new Sender(Sender.Proof.NONE, "", "");
        }

        @Override
        public String cursor() {
            return "";
        }
    }
}
