package dev.sluice.core.hub;

/** A few hundred positions at which events start, spread over the log. Not thread-safe. */
final class Landmarks {
    private static final int PER_LOG = 256;

    private final long[] ring = new long[2 * PER_LOG];
    private final long spacing;
    private int first;
    private int count;
    private long latest;

    Landmarks(long logSize) {
        this.spacing = logSize / PER_LOG;
    }

    /** Is shown the end of each event in turn. */
    void pass(long position) {
        if (position - latest >= spacing) {
            latest = position;
            ring[(first + count++) % ring.length] = position;
        }
    }

    /** Forgets those up to the tail, and returns the next, if there is one. */
    long after(long tail, long otherwise) {
        while (count > 0 && ring[first] <= tail) {
            first = (first + 1) % ring.length;
            count--;
        }
        return count > 0 ? ring[first] : otherwise;
    }

    /** The last known start that is not after a position. */
    long before(long position, long tail) {
        long best = tail;
        for (int i = 0; i < count && ring[(first + i) % ring.length] <= position; i++) {
            best = Math.max(best, ring[(first + i) % ring.length]);
        }
        return best;
    }
}
