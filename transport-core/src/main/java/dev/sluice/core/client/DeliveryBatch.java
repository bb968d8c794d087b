package dev.sluice.core.client;

import dev.sluice.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * What a mailbox queues: a gap, an event, or a few events that share one allocation and one turn of the lock. Only its
 * consumer moves through it. Other threads may see a slightly stale place, which is always one that was reached.
 */
public abstract class DeliveryBatch {
    final int events;
    final int cost;
    final long epoch;
    final long position;
    private final long millis;

    @Nullable
    DeliveryBatch next;

    private int handled;

    /**
     * Makes a parcel.
     *
     * @param events how many it holds; none for a gap
     * @param cost the bytes that it takes of the window
     * @param epoch with the position, the cursor after all of it; zero for none
     * @param millis when it was accepted
     */
    protected DeliveryBatch(int events, int cost, long epoch, long position, long millis) {
        this.events = events;
        this.cost = cost;
        this.epoch = epoch;
        this.position = position;
        this.millis = millis;
    }

    /** What the user gets next. */
    protected abstract Delivery delivery();

    /** Is told that the present delivery is handled. */
    protected void onHandled() {}

    /** The position after the last handled delivery, once there is one. */
    protected long handledPosition() {
        return position;
    }

    /** Counts the present delivery as handled, and says whether another follows. */
    final boolean advance() {
        onHandled();
        return ++handled < events;
    }

    final int handled() {
        return handled;
    }

    final long millis() {
        return millis;
    }

    /** Parcels gathered outside any lock, to be posted at once. Not thread-safe. */
    public static final class Chain {
        @Nullable
        DeliveryBatch first;

        @Nullable
        DeliveryBatch last;

        long events;
        long bytes;

        /** Makes an empty chain. */
        public Chain() {}

        /** Appends a parcel of events. */
        public void add(DeliveryBatch parcel) {
            link(parcel, parcel);
            events += parcel.events;
            bytes += parcel.cost;
        }

        void link(DeliveryBatch head, DeliveryBatch tail) {
            if (last == null) {
                first = head;
            } else {
                last.next = head;
            }
            last = tail;
        }

        void takeAll(Chain other) {
            if (other.first != null && other.last != null) {
                link(other.first, other.last);
                events += other.events;
                bytes += other.bytes;
                other.clear();
            }
        }

        @Nullable
        DeliveryBatch poll() {
            DeliveryBatch head = first;
            if (head != null) {
                first = head.next;
                head.next = null;
                last = first == null ? null : last;
            }
            return head;
        }

        void clear() {
            first = null;
            last = null;
            events = 0;
            bytes = 0;
        }
    }
}
