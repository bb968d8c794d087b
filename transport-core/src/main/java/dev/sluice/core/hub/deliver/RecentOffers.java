package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.shared.LongQueue;

/**
 * Where the last events start that the index found for a group. A group that keeps up goes straight from one to the next,
 * and so pays nothing for the events of others.
 */
final class RecentOffers {
    private static final int MAX_OFFERS = 64;

    private final LongQueue starts = new LongQueue();

    /** The group has no event from this position on but those that are listed. */
    private long completeFrom = Long.MAX_VALUE;

    /** Is told that the index offers every event from this position on. */
    void start(long position) {
        starts.truncate(0);
        completeFrom = position;
    }

    /** Is told that the index offers no more. */
    void stop() {
        start(Long.MAX_VALUE);
    }

    void add(long start) {
        if (starts.size() == MAX_OFFERS) {
            completeFrom = starts.get(0) + 1;
            starts.removeFirst(1);
        }
        starts.add(start);
    }

    /** The first position between two routed ones at which an event of the group may start. */
    long skip(long from, long stop) {
        if (from < completeFrom || from >= stop) {
            return from;
        }
        long next = stop;
        for (int i = starts.size() - 1; i >= 0 && starts.get(i) >= from; i--) {
            next = Math.min(stop, starts.get(i));
        }
        return next;
    }
}
