package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.log.LogReader;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Loop;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;

/** Follows the head of the log, and hands each new event to the subscriptions that the index finds for it. */
final class Router {
    private static final long CURSOR_REFRESH_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int OFFER_COST = 8;

    private final Loop loop;
    private final EventLog log;
    private final LogReader reader;
    private final PatternIndex index;
    private final Streak streak;
    private final Meter meter;
    private final Alarm cursorRefresh;
    private final Slice slice = new Slice();
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();

    private long routed;

    /** The last argument is run a while after events have passed. */
    Router(Loop loop, EventLog log, Runnable refreshCursors) {
        this.loop = loop;
        this.log = log;
        this.reader = new LogReader(log);
        this.index = new PatternIndex(loop.jitter(Long.MAX_VALUE));
        this.streak = new Streak(log);
        this.meter = new Meter(loop.nanoTime());
        this.cursorRefresh = new Alarm(loop, refreshCursors);
        this.routed = log.head();
    }

    long head() {
        return log.head();
    }

    /** The position up to which events have been handed to subscriptions. */
    long routed() {
        return routed;
    }

    /** The writer loop's one reader. Whoever loads an event into it must be done with that before returning. */
    LogReader reader() {
        return reader;
    }

    Meter meter() {
        return meter;
    }

    /** Starts handing a subscription the events that are routed from now on. */
    PatternIndex.Entry add(Follower subscription, TagFilter filter) {
        return index.add(subscription, filter);
    }

    /** Runs a task, in a pass, once everything that has been accepted so far is routed. */
    void afterRouting(Runnable task) {
        waiters.add(new Waiter(log.head(), task));
    }

    boolean hasWork() {
        return routed < log.head() || !waiters.isEmpty();
    }

    /** Routes one slice of the events before a position. */
    void route(long head) {
        long stop = Math.min(head, routed + Loop.BATCH_BYTES);
        long events = 0;
        long bytes = 0;
        slice.renew();
        while (routed < stop && !slice.isSpent()) {
            reader.load(routed);
            int count = index.find(reader, slice);
            streak.collect(routed, stop, index.foundForStart());
            for (int i = 0; i < count; i++) {
                offerStreak(index.found(i));
            }
            events += streak.events;
            bytes += streak.payloadBytes;
            routed = streak.end;
        }
        if (events > 0) {
            meter.add(loop.nanoTime(), events, bytes);
            cursorRefresh.ensure(CURSOR_REFRESH_NANOS);
        }
        while (!waiters.isEmpty() && waiters.element().position <= routed) {
            waiters.remove().task.run();
        }
    }

    private void offerStreak(Follower subscription) {
        slice.spend(OFFER_COST);
        if (streak.events == 1) {
            subscription.offer(streak.start, streak.end);
        } else if (!subscription.takeWhole(streak)) {
            for (long start = streak.start, end; start < streak.end; start = end) {
                end = log.endOf(start);
                subscription.offer(start, end);
                slice.spend(OFFER_COST);
            }
        }
    }

    private record Waiter(long position, Runnable task) {}
}
