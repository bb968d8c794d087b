package com.example.memory;

import dev.sluice.Delivery;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.syntax.Glob;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A subscription: the events that it has yet to take, and the count of those that the log dropped first. */
final class Feed implements Inbox {
    /** The subscription whose delivery this thread took last, which must not be made to wait for itself. */
    static final ThreadLocal<@Nullable Feed> CONSUMING = new ThreadLocal<>();

    final SubscribeOptions options;
    final CompletableFuture<Feed> live = new CompletableFuture<>();
    Hold hold = new Hold(Duration.ZERO, 0);
    boolean closed;

    private final Place place;
    private final Duration askedHold;
    private final List<Glob> globs;

    /** Gaps, and what an earlier hub had for it. These come first. */
    private final Deque<Delivery> carried = new ArrayDeque<>();

    private final Deque<Log.Entry> pending = new ArrayDeque<>();
    private Log.@Nullable Cursor done;
    private @Nullable Log log;
    private boolean handling;
    private long unreported;
    private long lost;

    Feed(Place place, SubscribeOptions options, Duration defaultHold) {
        this.place = place;
        this.options = options;
        this.askedHold = options.hold().orElse(defaultHold);
        this.globs = options.patterns().stream().map(Glob::compile).toList();
        this.done = options.cursor().map(Log.Cursor::parse).orElse(null);
    }

    /** Starts to follow a hub's log: at first from where the options say, and after a restart from its start. */
    void follow(Log next, Duration maxHold) {
        long from = next.start();
        if (log != null) {
            carryGap();
            carried.addAll(pending);
            pending.clear();
            carried.add(new Gap(Gap.Cause.HUB_RESTARTED, OptionalLong.empty()));
        } else if (done == null) {
            from = options.isFromStart() ? from : next.end;
            done = new Log.Cursor(next.epoch, from);
        } else if (!done.epoch().equals(next.epoch)) {
            carried.add(new Gap(Gap.Cause.OTHER_HUB, OptionalLong.empty()));
        } else if (done.place() < from) {
            carried.add(new Gap(Gap.Cause.CURSOR_TOO_OLD, OptionalLong.empty()));
        } else {
            from = done.place();
        }
        log = next;
        hold = new Hold(Collections.min(List.of(askedHold, maxHold)), next.size);
        if (from < next.end) {
            for (Log.Entry entry : next.entries) {
                if (entry.start() >= from) {
                    onAppended(entry);
                }
            }
        }
    }

    boolean isLive() {
        return log != null;
    }

    void onAppended(Log.Entry entry) {
        if (globs.stream().anyMatch(glob -> glob.matches(entry.tag()))) {
            pending.add(entry);
        }
    }

    void onDropped(Log.Entry entry) {
        if (placeBefore(Long.MAX_VALUE) == entry.start()) {
            pending.remove();
            unreported++;
            lost++;
        }
    }

    /** The place of its oldest event, or else the given end of the log. */
    long placeBefore(long end) {
        return pending.isEmpty() ? end : pending.element().start();
    }

    @Override
    public @Nullable Delivery poll(Duration timeout) {
        if (Thread.currentThread().isInterrupted()) {
            throw new SluiceException(Reason.INTERRUPTED, "the poll was interrupted");
        }
        synchronized (place) {
            Delivery next = take(timeout);
            if (next != null) {
                CONSUMING.set(this);
                onHandled(next);
            }
            return next;
        }
    }

    /** Takes a delivery, which the cursor does not pass until {@link #onHandled}. */
    @Nullable
    Delivery take(Duration timeout) {
        synchronized (place) {
            place.await(() -> closed || !isEmpty(), Place.deadline(timeout));
            if (closed) {
                throw new SluiceException(Reason.CLOSED, "the subscription to " + options.patterns() + " is closed");
            }
            carryGap();
            Delivery next = carried.isEmpty() ? pending.poll() : carried.remove();
            handling = next != null;
            place.notifyAll();
            return next;
        }
    }

    void onHandled(Delivery delivery) {
        synchronized (place) {
            handling = false;
            if (delivery instanceof Log.Entry entry) {
                done = entry.after();
            }
        }
    }

    @Override
    public String cursor() {
        synchronized (place) {
            if (log != null && !closed && !handling && isEmpty()) {
                done = new Log.Cursor(log.epoch, log.end);
            }
            return String.valueOf(done);
        }
    }

    @Override
    public void close() {
        synchronized (place) {
            closed = true;
            pending.clear();
            carried.clear();
            place.buses.forEach(bus -> bus.feeds.remove(this));
            place.notifyAll();
        }
    }

    Status.Feed status() {
        long backlog = pending.size() + (handling ? 1L : 0L);
        return new Status.Feed(
                options.patterns(), hold.length, backlog, Log.age(pending), lost, hold.holding, hold.cutLoose);
    }

    private boolean isEmpty() {
        return carried.isEmpty() && unreported == 0 && pending.isEmpty();
    }

    private void carryGap() {
        if (unreported > 0) {
            carried.add(new Gap(Gap.Cause.OVERRUN, OptionalLong.of(unreported)));
            unreported = 0;
        }
    }
}
