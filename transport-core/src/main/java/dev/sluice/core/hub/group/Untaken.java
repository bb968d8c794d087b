package dev.sluice.core.hub.group;

import java.util.TreeMap;

/** Counts the events that a group has not taken yet, by stretches of the log, so that a loss has a size. */
final class Untaken {
    private final TreeMap<Long, Stretch> stretches = new TreeMap<>();
    private final int shift;
    private long counted;
    private long total;

    /** Whether some of what it has counted is gone, and it cannot tell how much. */
    private boolean stale;

    /** Makes a count from a position on, in stretches of 2 to the power of {@code shift} bytes. */
    Untaken(long from, int shift) {
        this.counted = from;
        this.shift = shift;
    }

    /** The position up to which it has counted. */
    long counted() {
        return counted;
    }

    long total() {
        return total;
    }

    /** A position before which nothing is untaken. */
    long first() {
        return stretches.isEmpty() ? counted : stretches.firstEntry().getValue().first;
    }

    void add(long position) {
        Stretch stretch = stretches.computeIfAbsent(position >>> shift, key -> new Stretch(position));
        stretch.last = position;
        stretch.events++;
        total++;
    }

    void advance(long position) {
        counted = Math.max(counted, position);
    }

    void onTaken(long position) {
        Stretch stretch = position < counted ? stretches.get(position >>> shift) : null;
        if (stretch != null) {
            total--;
            if (--stretch.events == 0) {
                stretches.remove(position >>> shift);
            }
        }
    }

    /** Forgets the stretches that end before a position, and returns how many events they had. */
    long dropBefore(long position) {
        long before = total;
        while (!stretches.isEmpty() && stretches.firstEntry().getValue().last < position) {
            total -= stretches.pollFirstEntry().getValue().events;
        }
        advance(position);
        return before - total;
    }

    /** Is told that the log has dropped everything before a position, and says how many untaken events that was, or -1. */
    long lose(long oldest) {
        boolean known = counted >= oldest && !stale;
        long lost = dropBefore(oldest);
        stale = first() < oldest;
        return known && !stale ? lost : -1;
    }

    /** Starts anew at a position, if its count may be too high. */
    void recountIfStale(long from) {
        if (stale) {
            stale = false;
            stretches.clear();
            total = 0;
            counted = from;
        }
    }

    private static final class Stretch {
        final long first;
        long last;
        long events;

        Stretch(long first) {
            this.first = first;
        }
    }
}
