package dev.sluice.core.hub.store;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What waits to be written. Submissions merge while the disk is busy, so batches grow with the load. Thread-safe. */
final class BatchQueue {
    /** About what a change takes in a file. */
    private static final int CHANGE_BYTES = 64;

    private final ArrayDeque<Batch> batches = new ArrayDeque<>();
    private final long batchSize;
    private long position;
    private long tickets;

    BatchQueue(long position, long batchSize) {
        this.position = position;
        this.batchSize = batchSize;
    }

    /** Adds the events up to a position, if it is new, and copies the changes. Returns the submission's number, from 1. */
    synchronized long add(long upTo, Map<StateKey, byte[]> changes) {
        long to = Math.max(upTo, position);
        Batch last = batches.peekLast();
        long from = position;
        Map<StateKey, byte[]> merged;
        if (last != null
                && to - last.from() + (long) CHANGE_BYTES * last.changes().size() <= batchSize) {
            from = batches.removeLast().from();
            merged = last.changes();
        } else {
            merged = new LinkedHashMap<>();
        }
        merged.putAll(changes);
        batches.add(new Batch(from, to, merged, ++tickets));
        position = to;
        return tickets;
    }

    synchronized @Nullable Batch poll() {
        return batches.poll();
    }

    synchronized boolean isEmpty() {
        return batches.isEmpty();
    }
}
