package dev.sluice.client;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * A bus's events from their publication to their outcome, numbered from 0 in the order in which they must reach the hub.
 * A session reads those from {@link #first} to {@link #end}, sends them, and settles each when its outcome is known. They
 * stay in the queue until then, so they can be sent again after a cut.
 *
 * <p>Any thread may call, but the session must not read an event while it settles it. No method blocks.
 */
public final class PublishQueue {
    private final Outbox outbox;

    /** Not reached through the outbox, whose fields the publishing thread keeps changing. */
    private final Slots slots;

    PublishQueue(Outbox outbox) {
        this.outbox = outbox;
        this.slots = outbox.slots;
    }

    /** The number of the oldest event without an outcome. */
    public long first() {
        return outbox.first;
    }

    /** The number that the next event will have. A thread may read only the events before an end that it has seen. */
    public long end() {
        return outbox.end();
    }

    /** An event's tag. */
    public String tag(long number) {
        return slots.tag(number);
    }

    /** An event's payload. */
    public Payload payload(long number) {
        return slots.payload(number);
    }

    /** An event's extras, or null. Only a session with {@link dev.sluice.Capability#HEADERS} ever meets any. */
    public @Nullable Extras extras(long number) {
        return slots.extras(number);
    }

    /** Somebody is waiting for the outcomes before this number. Later ones may be put off, to save acknowledgements. */
    public long awaited() {
        return outbox.awaited;
    }

    /** What {@link #setSent} has recorded. */
    public long sent() {
        return outbox.sent;
    }

    /**
     * Records that the events before a number may have reached a hub. Call it before sending them. If the bus closes
     * before they are settled, their outcome is unknown, whereas later ones are reported as never sent.
     */
    public void setSent(long number) {
        outbox.sent = number;
    }

    /**
     * Gives an outcome to every event before a number that has none yet. This frees their room and completes their
     * receipts, on other threads.
     *
     * @param failure null if the hub has accepted them
     */
    public void settle(long until, @Nullable SluiceException failure) {
        outbox.settle(until, failure);
    }
}
