package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.shared.LongQueue;

/**
 * Counts a subscription's matching events that its client has not confirmed. It holds counts, never events.
 *
 * <p>Exact gaps come from one invariant: {@code floorCount} matching events lie before {@code floor}. The client's
 * reports raise the pair, and so does eviction. Whatever the client has not counted by then, it has lost.
 */
final class Backlog {
    /** A backlog that reaches far into a store has its marks thinned out, and then loses events in larger steps. */
    private static final int MAX_MARKS = 256;

    /** Pairs of a position and the number of matching events before it, so that eviction need not match again. */
    private final LongQueue marks = new LongQueue();

    private final int blockShift;

    /** There is one mark for each stretch of two to this power that has matching events. */
    private int shift;

    private long lastMark;
    private long lastEnd;
    private long matched;
    private long floor;
    private long floorCount;

    /** Makes a backlog for a log that drops its events in blocks of two to this power. */
    Backlog(int blockShift) {
        this.blockShift = blockShift;
    }

    /** Starts anew at a position that has this many matching events before it. */
    void restart(long position, long count) {
        floor = position;
        lastEnd = position;
        floorCount = count;
        matched = count;
        marks.truncate(0);
    }

    /** Counts matching events between two positions, and says whether there were no unconfirmed ones before. */
    boolean add(long start, long end, int events) {
        boolean wasEmpty = isEmpty();
        if (wasEmpty) {
            floor = start;
            lastMark = start;
            shift = blockShift;
            marks.truncate(0);
        } else if ((start ^ lastMark) >>> shift != 0) {
            mark(start);
        }
        lastEnd = end;
        matched += events;
        return wasEmpty;
    }

    /** Takes the client's word that it has this many events, and all those before a position. */
    void confirm(long position, long count) {
        if (count >= floorCount) {
            floorCount = count;
            floor = Math.max(floor, position);
            while (marks.size() > 0 && marks.get(1) < count) {
                marks.removeFirst(2);
            }
        }
    }

    /** Is told that everything before a position is gone, and raises the floor to the next place where it knows the count. */
    void evict(long oldest) {
        while (marks.size() > 0 && marks.get(0) < oldest) {
            marks.removeFirst(2);
        }
        if (floor < oldest) {
            floor = marks.size() > 0 ? marks.get(0) : Math.max(oldest, lastEnd);
            floorCount = marks.size() > 0 ? marks.get(1) : matched;
        }
    }

    /** Forgets the events from a position on, which has this many before it, so that they can be counted anew. */
    void rewind(long position, long count) {
        if (count <= floorCount) {
            restart(position, count);
            return;
        }
        matched = count;
        lastMark = -1;
        lastEnd = position;
        while (marks.size() > 0 && marks.get(marks.size() - 1) >= count) {
            marks.truncate(marks.size() - 2);
        }
    }

    boolean isEmpty() {
        return floorCount == matched;
    }

    long size() {
        return matched - floorCount;
    }

    long matched() {
        return matched;
    }

    long floor() {
        return floor;
    }

    long floorCount() {
        return floorCount;
    }

    private void mark(long position) {
        lastMark = position;
        marks.add(position);
        marks.add(matched);
        while (marks.size() > 2 * MAX_MARKS) {
            shift++;
            int kept = 2;
            for (int i = 2; i < marks.size(); i += 2) {
                if ((marks.get(i) ^ marks.get(kept - 2)) >>> shift != 0) {
                    marks.set(kept++, marks.get(i));
                    marks.set(kept++, marks.get(i + 1));
                }
            }
            marks.truncate(kept);
        }
    }
}
