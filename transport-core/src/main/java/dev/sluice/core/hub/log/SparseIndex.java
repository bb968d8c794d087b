package dev.sluice.core.hub.log;

/**
 * Knows, for evenly spaced positions in the log, where the first event at or after each starts. The reader loop writes an
 * entry before it moves the head past it, and does not use its slot again until the tail has passed it.
 */
final class SparseIndex {
    private static final int WANTED_SHIFT = 16;
    private static final int MAX_ENTRIES_SHIFT = 10;

    private final int shift;
    private final long[] starts;
    private long nextEntry;

    /** Makes an index with an entry at least at every multiple of the block size, for a log that starts at a position. */
    SparseIndex(long capacity, int blockShift, long start) {
        this.shift = Math.max(Math.min(blockShift, WANTED_SHIFT), blockShift - MAX_ENTRIES_SHIFT);
        this.starts = new long[(int) (capacity >>> shift) + 3];
        this.nextEntry = start >>> shift << shift;
        onEventEnd(start);
    }

    /** Is shown the end of each event in turn. */
    void onEventEnd(long end) {
        for (; nextEntry <= end; nextEntry += 1L << shift) {
            starts[slot(nextEntry)] = end;
        }
    }

    /** The first start of an event at or after the last entry that is not after a position. */
    long startNear(long position) {
        return starts[slot(position)];
    }

    private int slot(long position) {
        return (int) ((position >>> shift) % starts.length);
    }
}
