package dev.sluice.core.client;

import dev.sluice.Delivery;
import dev.sluice.core.wire.Cursor;
import org.jspecify.annotations.Nullable;

/** An event or gap in a mailbox. An event's class may extend this, so that queueing it allocates nothing more. */
public abstract class Parcel {
    final int cost;
    final long epoch;
    final long position;
    final long millis;

    @Nullable
    Parcel next;

    /**
     * Makes a parcel.
     *
     * @param cost the bytes that it takes of the window
     * @param epoch with the position, the cursor after it; zero for none
     * @param millis when it was accepted
     */
    protected Parcel(int cost, long epoch, long position, long millis) {
        this.cost = cost;
        this.epoch = epoch;
        this.position = position;
        this.millis = millis;
    }

    /** What the user gets. */
    protected abstract Delivery delivery();

    /** The cursor after it. */
    public final String cursor() {
        return new Cursor(epoch, position).toString();
    }

    /** Parcels gathered outside any lock, to be posted at once. Not thread-safe. */
    public static final class Chain {
        @Nullable
        Parcel first;

        @Nullable
        Parcel last;

        long events;
        long bytes;

        /** Makes an empty chain. */
        public Chain() {}

        /** Appends an event. */
        public void add(Parcel event) {
            link(event, event);
            events++;
            bytes += event.cost;
        }

        void link(Parcel head, Parcel tail) {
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
        Parcel poll() {
            Parcel head = first;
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
