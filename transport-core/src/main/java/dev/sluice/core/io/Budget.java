package dev.sluice.core.io;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the bytes that links keep for stuck peers. Past its limit every read and write is small, so that one more stuck
 * peer costs a few kilobytes instead of a batch. Thread-safe.
 */
public final class Budget {
    private static final int LEAN_BYTES = 4096;

    private final AtomicLong used = new AtomicLong();
    private final long limit;

    /** Makes a budget of this many bytes. */
    public Budget(long limit) {
        this.limit = limit;
    }

    /** Counts bytes kept, or with a negative number, bytes let go. */
    public void add(long bytes) {
        used.addAndGet(bytes);
    }

    /** The most that the next read or write may move. */
    public int allowance() {
        return used.get() < limit ? Loop.BATCH_BYTES : LEAN_BYTES;
    }
}
