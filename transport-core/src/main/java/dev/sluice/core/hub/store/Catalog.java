package dev.sluice.core.hub.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The segments that a store has. The writing thread changes it, and any thread may read it. */
final class Catalog {
    /** Oldest first. It is empty only before a new store's first segment is written. */
    private volatile List<Segment> segments;

    private volatile long used;
    private volatile long oldestMillis;

    Catalog(List<Segment> segments) {
        this.segments = segments;
        this.used = segments.stream().mapToLong(Segment::size).sum();
    }

    List<Segment> segments() {
        return segments;
    }

    /** The position of the oldest event. */
    long oldest() {
        List<Segment> all = segments;
        return all.isEmpty() ? 0 : all.get(0).first();
    }

    long used() {
        return used;
    }

    /** The time of the oldest event, or zero. */
    long oldestMillis() {
        return oldestMillis;
    }

    void setOldestMillis(long millis) {
        oldestMillis = millis;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only one thread writes.
    void grow(long bytes) {
        used += bytes;
    }

    /** Adds a segment after the last, which ends with this size. One that starts where the last does replaces it. */
    void add(Segment next, long sizeOfLast) {
        var all = new ArrayList<Segment>(segments);
        if (!all.isEmpty()) {
            Segment last = all.remove(all.size() - 1);
            if (last.first() < next.first()) {
                all.add(new Segment(last.first(), last.latestBefore(), sizeOfLast));
            } else {
                grow(-sizeOfLast);
            }
        }
        all.add(next);
        segments = List.copyOf(all);
        grow(next.size());
    }

    /** Gives the last segments, if their headers are damaged, the latest time that recovery has found. */
    void fillInTimes(long latest) {
        segments = segments.stream()
                .map(segment -> segment.latestBefore() == Long.MAX_VALUE
                        ? new Segment(segment.first(), latest, segment.size())
                        : segment)
                .toList();
    }

    Segment removeOldest() {
        List<Segment> all = segments;
        segments = List.copyOf(all.subList(1, all.size()));
        grow(-all.get(0).size());
        return all.get(0);
    }

    /** The index of the last segment that passes a test which all earlier ones pass too, or -1. */
    static int last(List<Segment> segments, Predicate<Segment> test) {
        int low = -1;
        for (int high = segments.size(); high - low > 1; ) {
            int middle = (low + high) / 2;
            if (test.test(segments.get(middle))) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
