package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/** Batches in order, linked through themselves so that queuing one allocates nothing. Not thread-safe. */
final class BatchList {
    @Nullable
    DeliveryBatch first;

    @Nullable
    DeliveryBatch last;

    /** The totals of what was added. Taking a batch leaves them alone, since it is not handled yet. */
    long events;

    long bytes;

    void add(DeliveryBatch batch) {
        link(batch, batch);
        events += batch.events;
        bytes += batch.cost;
    }

    void takeAll(BatchList other) {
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

    private void link(DeliveryBatch head, DeliveryBatch tail) {
        if (last == null) {
            first = head;
        } else {
            last.next = head;
        }
        last = tail;
    }
}
