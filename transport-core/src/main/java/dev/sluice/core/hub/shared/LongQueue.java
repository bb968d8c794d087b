package dev.sluice.core.hub.shared;

/** A queue of numbers that grows as needed, and takes no memory before its first. Not thread-safe. */
public final class LongQueue {
    private static final long[] NONE = {};

    private long[] ring = NONE;
    private int first;
    private int size;

    /** Makes an empty queue. */
    public LongQueue() {}

    /** How many numbers it holds. */
    public int size() {
        return size;
    }

    /** The number at a place, counted from the oldest. */
    public long get(int index) {
        return ring[slot(index)];
    }

    /** Replaces the number at a place. */
    public void set(int index, long value) {
        ring[slot(index)] = value;
    }

    /** Adds a number at the end. */
    public void add(long value) {
        if (size == ring.length) {
            long[] larger = new long[Math.max(4, 2 * size)];
            for (int i = 0; i < size; i++) {
                larger[i] = get(i);
            }
            ring = larger;
            first = 0;
        }
        ring[slot(size++)] = value;
    }

    /** Drops this many of the oldest. */
    public void removeFirst(int count) {
        first = slot(count);
        size -= count;
    }

    /** Keeps only this many of the oldest. */
    public void truncate(int count) {
        size = count;
    }

    private int slot(int index) {
        return (first + index) & (ring.length - 1);
    }
}
