package dev.sluice.core.hub;

/**
 * A short queue of stretches of the log that a subscription is known to want. Neighbours merge, so that a dense stream
 * goes out in a few large copies. Not thread-safe.
 */
final class Ranges {
    private static final int MAX_RANGES = 64;

    private static final int RANGES_PER_WINDOW = 16;
    private static final int MAX_MERGED_BYTES = 1 << 20;

    private static final long[] NONE = {};

    /** Starts and ends in turn. */
    private long[] ring = NONE;

    /** Credit is checked between ranges, so this is how far small events can overshoot it. */
    private long mergedBytes;

    private int first;
    private int count;
    private boolean begun;

    /** Adds a stretch of whole events, unless the queue is full. */
    boolean add(long start, long end) {
        if (count > (begun ? 1 : 0)) {
            int last = slot(count - 1);
            if (ring[last + 1] == start && end - ring[last] <= mergedBytes) {
                ring[last + 1] = end;
                return true;
            }
        }
        if (2 * count == ring.length) {
            if (count == MAX_RANGES) {
                return false;
            }
            long[] larger = new long[Math.max(2, 2 * ring.length)];
            for (int i = 0; i < count; i++) {
                System.arraycopy(ring, slot(i), larger, 2 * i, 2);
            }
            ring = larger;
            first = 0;
        }
        int slot = slot(count++);
        ring[slot] = start;
        ring[slot + 1] = end;
        return true;
    }

    /** Is told of credit that the client has had free, which shows how large its window is. */
    void fitTo(long freeCredit) {
        mergedBytes = Math.max(mergedBytes, Math.min(MAX_MERGED_BYTES, freeCredit / RANGES_PER_WINDOW));
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** Whether the first range is partly taken, perhaps in the middle of an event. */
    boolean isBegun() {
        return begun;
    }

    long start() {
        return ring[first];
    }

    int length() {
        return (int) (ring[first + 1] - ring[first]);
    }

    void take(int bytes) {
        ring[first] += bytes;
        begun = length() > 0;
        if (!begun) {
            first = slot(1);
            count--;
        }
    }

    void clear() {
        count = 0;
        begun = false;
    }

    private int slot(int index) {
        return (first + 2 * index) & (ring.length - 1);
    }
}
