package com.example.memory;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The log, and the pacing of those who append to it. */
final class MemoryHub implements Hub {
    private static final Duration RATE_WINDOW = Duration.ofSeconds(5);

    private final Place place;
    private final Config config;
    private final Callbacks callbacks;
    private final Log log;
    private final long startedAt = System.nanoTime();
    private long events;
    private long bytes;
    private long expiredHolds;
    private boolean closed;

    MemoryHub(Place place, Config config, Options options) {
        this.place = place;
        this.config = config;
        this.callbacks = new Callbacks(options);
        this.log = new Log(config.logSize());
    }

    Hub open() {
        synchronized (place) {
            if (place.hub != null) {
                throw new SluiceException(Reason.CANNOT_BIND, place.address + " has a hub; close that one first");
            }
            // Queued events go in before any subscription is live, so that no hold can be owed for them.
            place.buses.forEach(bus -> bus.outbox.drainTo(this));
            place.hub = this;
            place.buses.forEach(bus -> bus.onHubBound(this));
            place.notifyAll();
            return this;
        }
    }

    void serve(Feed feed) {
        feed.follow(log, config.maxHold());
    }

    void checkSize(Payload payload) {
        if (payload.size() > config.maxEventSize()) {
            throw new SluiceException(
                    Reason.TOO_LARGE,
                    "the payload is " + payload.size() + " bytes and the limit is " + config.maxEventSize()
                            + "; raise the hub's maxEventSize");
        }
    }

    /** Ordinary threads wait for every holding subscription. Consumers wait only when the log would drop its events. */
    boolean hasRoom(long cost, boolean consumer) {
        reviewHolds();
        return feeds().noneMatch(feed ->
                feed.hold.holding && (!consumer || log.end + cost - feed.placeBefore(log.end) > log.size));
    }

    void append(String tag, Payload payload, Sender sender) {
        Log.Entry entry = log.append(tag, payload, sender, dropped -> feeds().forEach(feed -> feed.onDropped(dropped)));
        feeds().forEach(feed -> feed.onAppended(entry));
        events++;
        bytes += payload.size();
        place.notifyAll();
    }

    long nanosUntilAHoldEnds() {
        reviewHolds();
        long now = System.nanoTime();
        return feeds().mapToLong(feed -> feed.hold.nanosLeft(now)).min().orElse(Long.MAX_VALUE);
    }

    @Override
    public List<String> addresses() {
        return List.of(place.address);
    }

    @Override
    public Status status() {
        return statusFor(null);
    }

    Status statusFor(@Nullable MemoryBus asking) {
        synchronized (place) {
            if (closed) {
                throw new SluiceException(Reason.CLOSED, "the hub at " + place.address + " is closed");
            }
            boolean paused = !hasRoom(0, false);
            long now = System.nanoTime();
            Instant since = Instant.now().minus(RATE_WINDOW);
            LongSummaryStatistics recent = log.entries.stream()
                    .filter(entry -> entry.time().isAfter(since))
                    .collect(Collectors.summarizingLong(entry -> entry.payload().size()));
            double seconds = (double) RATE_WINDOW.toSeconds();
            return new Status(
                    addresses(),
                    "memory",
                    Duration.ofNanos(now - startedAt),
                    config.maxEventSize(),
                    new Status.Traffic(
                            events,
                            bytes,
                            recent.getCount() / seconds,
                            recent.getSum() / seconds,
                            paused,
                            expiredHolds),
                    new Status.Log(log.size, log.end - log.start(), Log.age(log.entries)),
                    place.buses.stream()
                            .map(bus -> bus.describe(bus.equals(asking)))
                            .toList(),
                    List.of());
        }
    }

    /** Subscriptions already refer to all their events, so there is nothing left to deliver. */
    @Override
    public void close() {
        synchronized (place) {
            if (!closed) {
                closed = true;
                place.hub = null;
                place.buses.forEach(MemoryBus::onHubClosed);
                place.notifyAll();
                callbacks.tell(State.CLOSED, null);
            }
        }
    }

    private void reviewHolds() {
        long now = System.nanoTime();
        feeds().forEach(feed -> {
            if (feed.hold.review(feed.placeBefore(log.end), log.end, now)) {
                expiredHolds++;
                place.notifyAll();
            }
        });
    }

    private Stream<Feed> feeds() {
        return equals(place.hub) ? place.buses.stream().flatMap(bus -> bus.feeds.stream()) : Stream.empty();
    }
}
