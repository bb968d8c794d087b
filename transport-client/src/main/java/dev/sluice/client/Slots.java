package dev.sluice.client;

import dev.sluice.Payload;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A ring of queued events, held by reference. A full ring is replaced rather than changed, so a session may read the slots
 * that it saw filled without a lock, until it settles them.
 */
final class Slots {
    private final @Nullable String[] tags;
    private final @Nullable Payload[] payloads;
    private final @Nullable Extras[] extras;

    /** Negative for a consumer's event. */
    private final int[] costs;

    Slots(int capacity) {
        tags = new String[capacity];
        payloads = new Payload[capacity];
        extras = new Extras[capacity];
        costs = new int[capacity];
    }

    /** The tag of the event with this number. */
    String tag(long number) {
        return Objects.requireNonNull(tags[slot(number)]);
    }

    /** The payload of the event with this number. */
    Payload payload(long number) {
        return Objects.requireNonNull(payloads[slot(number)]);
    }

    /** The extras of the event with this number, if it has any. */
    @Nullable
    Extras extras(long number) {
        return extras[slot(number)];
    }

    /** This ring or a larger copy, with room for the event at {@code end}. */
    Slots withRoom(long first, long end) {
        if (end - first < costs.length) {
            return this;
        }
        var larger = new Slots(2 * costs.length);
        for (long number = first; number < end; number++) {
            larger.put(number, tag(number), payload(number), extras(number), costs[slot(number)]);
        }
        return larger;
    }

    void put(long number, String tag, Payload payload, @Nullable Extras more, int signedCost) {
        int slot = slot(number);
        tags[slot] = tag;
        payloads[slot] = payload;
        extras[slot] = more;
        costs[slot] = signedCost;
    }

    /** Empties a slot, and returns its signed cost. */
    int clear(long number) {
        int slot = slot(number);
        tags[slot] = null;
        payloads[slot] = null;
        extras[slot] = null;
        return costs[slot];
    }

    private int slot(long number) {
        return (int) number & (costs.length - 1);
    }
}
