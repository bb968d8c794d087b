package dev.sluice.core.client;

import dev.sluice.Payload;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A ring of queued events, held by reference. A full ring is replaced rather than changed, so a sender may read the slots
 * that it saw filled without a lock, until it settles them.
 */
public final class Slots {
    private final @Nullable String[] tags;
    private final @Nullable Payload[] payloads;

    /** Negative for a handler's event. */
    private final int[] costs;

    Slots(int capacity) {
        tags = new String[capacity];
        payloads = new Payload[capacity];
        costs = new int[capacity];
    }

    /** The tag of the event with this index. */
    public String tag(long index) {
        return Objects.requireNonNull(tags[slot(index)]);
    }

    /** The payload of the event with this index. */
    public Payload payload(long index) {
        return Objects.requireNonNull(payloads[slot(index)]);
    }

    /** This ring or a larger copy, with room for the event at {@code end}. */
    Slots withRoom(long first, long end) {
        if (end - first < costs.length) {
            return this;
        }
        var larger = new Slots(2 * costs.length);
        for (long index = first; index < end; index++) {
            larger.put(index, tag(index), payload(index), costs[slot(index)]);
        }
        return larger;
    }

    void put(long index, String tag, Payload payload, int signedCost) {
        int slot = slot(index);
        tags[slot] = tag;
        payloads[slot] = payload;
        costs[slot] = signedCost;
    }

    /** Empties a slot, and returns its signed cost. */
    int clear(long index) {
        int slot = slot(index);
        tags[slot] = null;
        payloads[slot] = null;
        return costs[slot];
    }

    private int slot(long index) {
        return (int) index & (costs.length - 1);
    }
}
