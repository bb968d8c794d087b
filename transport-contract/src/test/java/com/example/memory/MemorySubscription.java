package com.example.memory;

import dev.sluice.Gap;
import dev.sluice.Gap.Cause;
import dev.sluice.Status;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Position;
import dev.sluice.syntax.Glob;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The events that wait for room in one subscription's queue, and how long publishers wait for it. */
final class MemorySubscription {
    final DeliveryQueue queue;

    /** Its lag in eighths of the log, if publishers wait for it. */
    int pressure;

    private final Client client;
    private final List<Glob> patterns;
    private final @Nullable Position cursor;
    private final Deque<LogEntry> unposted = new ArrayDeque<>();
    private @Nullable MemoryHub hub;
    private Duration hold = Duration.ZERO;
    private long reviewedNanos;
    private long waitedNanos;
    private long holdOffset;
    private boolean cutLoose;
    private long lost;

    MemorySubscription(DeliveryQueue queue, Client client) {
        this.queue = queue;
        this.client = client;
        this.patterns = queue.options().patterns().stream().map(Glob::compile).toList();
        this.cursor = queue.options().cursor().map(LogEntry::parse).orElse(null);
    }

    void onAppended(LogEntry entry) {
        if (patterns.stream().anyMatch(pattern -> pattern.matches(entry.tag()))) {
            unposted.add(entry);
        }
    }

    void onDropped(LogEntry entry) {
        if (!unposted.isEmpty() && unposted.element().start() == entry.start()) {
            lost++;
            queue.post(
                    new Gap(Cause.OVERRUN, OptionalLong.of(1)),
                    unposted.remove().end());
        }
    }

    /** Posts what fits the window, or everything that is left of a hub that is closing. */
    void deliver(MemoryHub from, boolean all) {
        if (!from.equals(hub)) {
            follow(from);
        }
        queue.progress(); // This asks the watcher for its next call.
        while (!unposted.isEmpty()
                && (all || queue.queuedBytes() < client.flowControl().window())) {
            LogEntry entry = unposted.remove();
            queue.post(entry, (int) (entry.end().offset() - entry.start()), entry.end());
        }
        if (unposted.isEmpty()) {
            queue.advance(from.end);
        }
    }

    /** Sets its pressure, and returns the nanoseconds left of its hold. Advancing a sixteenth of the log earns a new one. */
    long review(MemoryHub at, long now) {
        long offset = unposted.isEmpty() ? at.end.offset() : unposted.element().start();
        waitedNanos += (pressure > 0 || cutLoose) ? now - reviewedNanos : 0;
        reviewedNanos = now;
        if (cutLoose) {
            cutLoose = !unposted.isEmpty() || waitedNanos / 6 < hold.toNanos();
        }
        if (!cutLoose && (unposted.isEmpty() || offset - holdOffset >= at.logSize / 16)) {
            waitedNanos = 0;
            holdOffset = offset;
        } else if (!cutLoose && pressure > 0 && waitedNanos >= hold.toNanos()) {
            cutLoose = true;
            at.expiredHolds++;
        }
        pressure = (cutLoose || hold.isZero()) ? 0 : (int) ((at.end.offset() - offset) * 8 / at.logSize);
        return pressure == 0 ? Long.MAX_VALUE : hold.toNanos() - waitedNanos;
    }

    boolean holdsAndRepublishes() {
        return pressure > 0 && queue.progress().republishes();
    }

    Status.Feed describe() {
        long backlog = unposted.size() + queue.progress().queuedEvents();
        return new Status.Feed(
                queue.options().patterns(), hold, backlog, MemoryHub.age(unposted), lost, pressure > 0, cutLoose);
    }

    private void follow(MemoryHub next) {
        Position oldest = next.oldest();
        Position start = queue.options().isFromStart() ? oldest : cursor == null ? next.end : cursor;
        if (hub != null || start.epoch() != oldest.epoch() || start.offset() < oldest.offset()) {
            Cause cause = start.epoch() != oldest.epoch() ? Cause.OTHER_HUB : Cause.CURSOR_TOO_OLD;
            queue.post(new Gap(hub != null ? Cause.HUB_RESTARTED : cause, OptionalLong.empty()), oldest);
            start = oldest;
        }
        hub = next;
        hold = Collections.min(
                List.of(queue.options().hold().orElse(client.settings().hold()), next.maxHold));
        long from = start.offset();
        next.log.stream().filter(entry -> entry.start() >= from).forEach(this::onAppended);
        queue.advance(start);
        queue.onLive();
    }
}
