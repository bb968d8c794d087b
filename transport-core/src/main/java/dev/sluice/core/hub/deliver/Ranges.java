package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.shared.LongQueue;

/**
 * A short queue of stretches of the log that a subscription is known to want. Neighbours merge, so that a dense stream
 * goes out in a few large copies.
 */
final class Ranges {
    private static final int MAX_RANGES = 64;
    private static final int RANGES_PER_WINDOW = 16;
    private static final int MAX_MERGED_BYTES = 1 << 20;

    /** The start, the end and the number of events of each range but the last, which is kept apart for speed. */
    private final LongQueue earlier = new LongQueue();

    private long lastStart;
    private long lastEnd;
    private int lastEvents;

    /** Credit is checked between ranges, so this is how far small events can overshoot it. */
    private long mergedBytes;

    private boolean begun;

    /** Where the first range started, if it is begun. */
    private long origin;

    /** Adds an event, unless the queue is full. */
    boolean add(long start, long end) {
        return add(start, end, 1);
    }

    /** Adds one event, or neighbours that {@link #fits} allows, unless the queue is full. */
    boolean add(long start, long end, int events) {
        if (lastEvents > 0) {
            if (lastEnd == start && fits(end - lastStart) && (!begun || earlier.size() > 0)) {
                lastEnd = end;
                lastEvents += events;
                return true;
            }
            if (earlier.size() == 3 * (MAX_RANGES - 1)) {
                return false;
            }
            earlier.add(lastStart);
            earlier.add(lastEnd);
            earlier.add(lastEvents);
        }
        lastStart = start;
        lastEnd = end;
        lastEvents = events;
        return true;
    }

    /** Whether one range may hold several events of this many bytes in all. */
    boolean fits(long bytes) {
        return bytes <= mergedBytes;
    }

    /** Is told of credit that the client has had free, which shows how large its window is. */
    void fitTo(long freeCredit) {
        mergedBytes = Math.max(mergedBytes, Math.min(MAX_MERGED_BYTES, freeCredit / RANGES_PER_WINDOW));
    }

    boolean isEmpty() {
        return lastEvents == 0;
    }

    /** Whether the first range is partly taken, perhaps in the middle of an event. */
    boolean isBegun() {
        return begun;
    }

    /** Where what is left of the first range starts. */
    long start() {
        return earlier.size() > 0 ? earlier.get(0) : lastStart;
    }

    /** Where the whole first range starts. */
    long origin() {
        return begun ? origin : start();
    }

    /** Where the first range ends. */
    long end() {
        return earlier.size() > 0 ? earlier.get(1) : lastEnd;
    }

    /** How many events the whole first range has. */
    int events() {
        return earlier.size() > 0 ? (int) earlier.get(2) : lastEvents;
    }

    /** Takes bytes from the first range. If they are its last, it returns the number of that range's events. */
    int take(int bytes) {
        origin = origin();
        begun = start() + bytes < end();
        int completed = begun ? 0 : events();
        if (earlier.size() == 0) {
            lastStart += bytes;
            lastEvents -= completed;
        } else if (begun) {
            earlier.set(0, earlier.get(0) + bytes);
        } else {
            earlier.removeFirst(3);
        }
        return completed;
    }

    /** Drops every range but one that is begun. */
    void dropUnbegun() {
        if (begun) {
            long start = start();
            lastEnd = end();
            lastEvents = events();
            lastStart = start;
            earlier.truncate(0);
        } else {
            clear();
        }
    }

    void clear() {
        earlier.truncate(0);
        lastEvents = 0;
        begun = false;
    }
}
