package dev.sluice.core.sim;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Hubs with floods, forwarders between them, and sinks that check that every event arrives once and in order. */
final class Network implements AutoCloseable {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    final World world;
    final List<SimHub> hubs = new ArrayList<>();

    private final Duration hold;
    private final List<CompletableFuture<?>> subscribing = new ArrayList<>();
    private final List<SimThread> threads = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private boolean flooding;
    private int clients;
    private int floods;
    private long expected;
    private long arrived;
    private long moves;

    /** How a forwarder takes its events and passes them on. */
    enum Style {
        HANDLER,
        /** A handler that waits for each event's receipt. */
        CONFIRMING_HANDLER,
        POLLER
    }

    Network(long seed, Duration hold) {
        this.world = new World(seed * 0x9E3779B97F4A7C15L);
        this.hold = hold;
    }

    SimHub hub(int logSize) {
        var hub = new SimHub(world, Map.of("logSize", "" + logSize));
        hubs.add(hub);
        return hub;
    }

    SimSession client(SimHub hub, int queueSize) {
        return new SimSession(world, hub, Map.of("name", "c" + clients++, "queueSize", "" + queueSize));
    }

    /** Publishes numbered events as fast as the queue takes them, each of which this many sinks must get. */
    void flood(SimSession client, String tag, int events, int size, int sinks) {
        int flood = floods++;
        var next = new AtomicInteger();
        var blockedAt = new AtomicLong(-1);
        var retryAt = new AtomicLong();
        expected += (long) events * sinks;
        world.add(() -> {
            if (!flooding
                    || next.get() == events
                    || (blockedAt.get() == client.queue.first() && world.now < retryAt.get())) {
                return false;
            }
            for (int burst = world.skewed(64); burst > 0 && next.get() < events; burst--) {
                byte[] bytes = ByteBuffer.allocate(Math.max(8, size))
                        .putInt(flood)
                        .putInt(next.get())
                        .array();
                if (!client.bus.tryPublish(tag, Payload.wrap(bytes))) {
                    blockedAt.set(client.queue.first());
                    retryAt.set(world.now + RETRY_NANOS);
                    break;
                }
                next.incrementAndGet();
            }
            return true;
        });
    }

    /** Forwards the events that match a pattern under a new tag, on a thread of its own. */
    void forward(Style style, SimSession from, String pattern, SimSession to, String tag) {
        var thread = new SimThread(world);
        threads.add(thread);
        SubscribeOptions options = SubscribeOptions.of(pattern).withHold(hold);
        Handler handler = reportingGaps(event -> publish(thread, to, tag, event, style == Style.CONFIRMING_HANDLER));
        if (style != Style.POLLER) {
            subscribing.add(from.bus.subscribeAsync(options.withExecutor(thread), handler));
            return;
        }
        CompletableFuture<Inbox> inbox = from.bus.inboxAsync(options);
        subscribing.add(inbox);
        thread.execute(() -> {
            thread.await(inbox::isDone);
            while (!thread.isClosed()) {
                Delivery delivery = inbox.join().poll(Duration.ZERO);
                if (delivery instanceof Event event) {
                    publish(thread, to, tag, event, false);
                } else if (delivery != null) {
                    faults.add("a forwarder got " + delivery);
                } else {
                    long wakeAt = world.now + RETRY_NANOS;
                    thread.await(() -> world.now >= wakeAt);
                }
            }
        });
    }

    void sink(SimSession client, String pattern) {
        var nextOfFlood = new HashMap<Integer, Integer>();
        subscribing.add(client.bus.subscribeAsync(SubscribeOptions.of(pattern).withHold(hold), reportingGaps(event -> {
            ByteBuffer bytes = ByteBuffer.wrap(event.payload().toByteArray());
            int due = nextOfFlood.merge(bytes.getInt(0), 1, Integer::sum) - 1;
            if (bytes.getInt(4) != due) {
                faults.add("event " + bytes.getInt(4) + " came in place of " + due);
            }
            arrived++;
            moves++;
        })));
    }

    /** Runs the floods, with a cut or a stall about once in so many steps, and says whether every event has arrived. */
    boolean run(int faultOneIn) {
        world.runUntil("everyone has subscribed", () -> subscribing.stream().allMatch(CompletableFuture::isDone));
        flooding = true;
        long movedAt = world.now;
        for (long seen = moves;
                arrived < expected && faults.isEmpty() && world.now - movedAt < World.PATIENCE_NANOS; ) {
            if (world.chance(faultOneIn)) {
                world.pick(world.links).cut();
            } else if (world.chance(faultOneIn)) {
                world.stallOne(world.skewed(500_000_000));
            }
            world.advance();
            movedAt = moves == seen ? movedAt : world.now;
            seen = moves;
        }
        return arrived == expected;
    }

    /** Gaps, and events out of order. */
    List<String> faults() {
        return faults;
    }

    long expiredHolds() {
        return hubs.stream()
                .mapToLong(hub -> hub.awaitStatus().traffic().expiredHolds())
                .sum();
    }

    @Override
    public void close() {
        threads.forEach(SimThread::close);
    }

    @Override
    public String toString() {
        return arrived + " of " + expected + " events arrived, with " + faults + " and "
                + hubs.stream()
                        .limit(4)
                        .map(hub -> hub.awaitStatus().clients().stream()
                                .flatMap(client -> client.subscriptions().stream())
                                .toList())
                        .toList();
    }

    private void publish(SimThread thread, SimSession to, String tag, Event event, boolean confirms) {
        while (!thread.isClosed()) {
            if (confirms ? publishAndConfirm(thread, to, tag, event) : to.bus.tryPublish(tag, event.payload())) {
                moves++;
                return;
            }
            long first = to.queue.first();
            long retryAt = world.now + RETRY_NANOS;
            thread.await(() -> to.queue.first() != first || world.now >= retryAt);
        }
    }

    private boolean publishAndConfirm(SimThread thread, SimSession to, String tag, Event event) {
        try {
            CompletableFuture<Void> receipt = to.bus.publishWithReceipt(tag, event.payload(), Duration.ZERO);
            thread.await(receipt::isDone);
            return true;
        } catch (SluiceException full) {
            return false;
        }
    }

    private Handler reportingGaps(Consumer<Event> work) {
        return new Handler() {
            @Override
            public void onEvent(Event event) {
                work.accept(event);
            }

            @Override
            public void onGap(Gap gap) {
                faults.add("a handler got " + gap);
            }
        };
    }
}
