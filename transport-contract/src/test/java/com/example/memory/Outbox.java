package com.example.memory;

import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client's way to the log. Events go straight in, and are queued only while there is no hub. */
final class Outbox {
    private final Place place;
    private final Config config;
    private final Sender sender;
    private final Deque<Queued> queue = new ArrayDeque<>();
    private final List<SluiceException> unreported = new ArrayList<>();
    private long queuedBytes;

    Outbox(Place place, Config config, Sender sender) {
        this.place = place;
        this.config = config;
        this.sender = sender;
    }

    /** Takes the event if there is room now. */
    boolean offer(String tag, Payload payload, @Nullable CompletableFuture<Void> receipt) {
        long cost = Log.cost(tag, payload);
        MemoryHub hub = place.hub;
        if (hub == null) {
            if (!queue.isEmpty() && queuedBytes + cost > config.queueSize()) {
                return false;
            }
            queuedBytes += cost;
            return queue.add(new Queued(tag, payload, receipt));
        }
        hub.checkSize(payload);
        Feed consuming = Feed.CONSUMING.get();
        if (!hub.hasRoom(cost, consuming != null && !consuming.closed)) {
            return false;
        }
        hub.append(tag, payload, sender);
        if (receipt != null) {
            receipt.complete(null); // The caller does not have it yet, so no continuation runs here.
        }
        return true;
    }

    void drainTo(MemoryHub hub) {
        for (Queued event : queue) {
            try {
                hub.checkSize(event.payload());
                hub.append(event.tag(), event.payload(), sender);
                CompletableFuture<Void> receipt = event.receipt();
                if (receipt != null) {
                    Callbacks.start(() -> receipt.complete(null));
                }
            } catch (SluiceException refusal) {
                if (!event.failReceipt(refusal)) {
                    unreported.add(refusal);
                }
            }
        }
        queue.clear();
        queuedBytes = 0;
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Gives up on what is queued, which becomes a failure to report. */
    void abandon() {
        if (!queue.isEmpty()) {
            var failure = new SluiceException(
                    Reason.CLOSED, queue.size() + " events were never sent, as no hub came to " + place.address);
            queue.forEach(event -> event.failReceipt(failure));
            queue.clear();
            unreported.add(failure);
        }
    }

    /** Throws, once, for the failures that nobody has heard of, and for these others. */
    void report(List<SluiceException> others) {
        List<SluiceException> all =
                Stream.concat(unreported.stream(), others.stream()).toList();
        unreported.clear();
        if (!all.isEmpty()) {
            throw new SluiceException(
                    all.get(0).reason(),
                    all.stream().map(Throwable::getMessage).distinct().collect(Collectors.joining("; ")));
        }
    }

    private record Queued(
            String tag, Payload payload, @Nullable CompletableFuture<Void> receipt) {
        boolean failReceipt(SluiceException failure) {
            if (receipt != null) {
                Callbacks.start(() -> receipt.completeExceptionally(failure));
            }
            return receipt != null;
        }
    }
}
