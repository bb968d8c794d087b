package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.shared.LongQueue;

/**
 * Counts a subscription's matching events that its client has not confirmed. It holds counts, never events.
 *
 * <p>Exact gaps come from one invariant: {@code floorCount} matching events lie before {@code floor}. The client's
 * reports raise the pair, and so does eviction. Whatever the client has not counted by then, it has lost.
 */
final class Backlog {
    /** Pairs of a block of the log and the number of matching events before it, so that eviction need not match again. */
    private final LongQueue blocks = new LongQueue();

    private long lastBlock;
    private long matched;
    private long floor;
    private long floorCount;

    /** Starts anew at a position that has this many matching events before it. */
    void restart(long position, long count) {
        floor = position;
        floorCount = count;
        matched = count;
        blocks.truncate(0);
    }

    /** Counts a matching event, and says whether it is the only one unconfirmed. */
    boolean add(long start, long block) {
        boolean wasEmpty = isEmpty();
        if (wasEmpty) {
            floor = start;
            blocks.truncate(0);
        } else if (block != lastBlock) {
            blocks.add(block);
            blocks.add(matched);
        }
        lastBlock = block;
        matched++;
        return wasEmpty;
    }

    /** Takes the client's word that it has this many events, and all those before a position. */
    void confirm(long position, long count) {
        if (count >= floorCount) {
            floorCount = count;
            floor = Math.max(floor, position);
            while (blocks.size() > 0 && blocks.get(1) < count) {
                blocks.removeFirst(2);
            }
        }
    }

    /** Is told that the log drops everything before a position, which is in this block. */
    void evict(long tail, long block) {
        while (blocks.size() > 0 && blocks.get(0) < block) {
            blocks.removeFirst(2);
        }
        if (floor < tail) {
            floor = tail;
            floorCount = blocks.size() > 0 ? blocks.get(1) : matched;
        }
    }

    /** Forgets the events from a position on, which has this many before it, so that they can be counted anew. */
    void rewind(long position, long count) {
        if (count <= floorCount) {
            restart(position, count);
            return;
        }
        matched = count;
        lastBlock = -1;
        while (blocks.size() > 0 && blocks.get(blocks.size() - 1) >= count) {
            blocks.truncate(blocks.size() - 2);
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
}
