package dev.sluice.client;

import dev.sluice.Gap;
import org.jspecify.annotations.Nullable;

/** What a subscription has received and not handled yet, and so where its cursor stands. The mailbox's lock guards it. */
final class Backlog {
    private final BatchList queue = new BatchList();

    /** The batch that a handler is working through. It has left the queue. */
    private @Nullable DeliveryBatch inHand;

    private boolean dropped;
    private Losses losses = Losses.NONE;
    private long receivedEpoch;
    private long receivedOffset;
    private long handledEpoch;
    private long handledOffset;

    void add(BatchList batches) {
        if (batches.last != null) {
            advance(batches.last.epoch, batches.last.offset);
            queue.takeAll(batches);
        }
    }

    void add(Gap gap, String via, Position after) {
        count(gap);
        advance(after.epoch(), after.offset());
        if (!(queue.last instanceof GapBatch previous
                && previous.epoch == after.epoch()
                && previous.absorb(gap, via))) {
            queue.add(new GapBatch(gap, via, after));
        }
    }

    void count(Gap gap) {
        losses = losses.plus(gap);
    }

    void advance(long epoch, long offset) {
        updateHandled();
        receivedEpoch = epoch;
        receivedOffset = offset;
    }

    /** The next batch to take. */
    @Nullable
    DeliveryBatch peek() {
        return queue.first;
    }

    /** Takes the next batch in hand. */
    @Nullable
    DeliveryBatch take() {
        inHand = queue.poll();
        return inHand;
    }

    /** Is done with the batch in hand, and returns it if there was one. */
    @Nullable
    DeliveryBatch finish() {
        DeliveryBatch batch = inHand;
        if (batch != null) {
            updateHandled();
            inHand = null;
            if (!dropped) {
                queue.events -= batch.events;
                queue.bytes -= batch.cost;
            }
        }
        return batch;
    }

    /** Drops what is queued. The cursor stays before it. */
    void drop() {
        updateHandled();
        dropped = true;
        queue.clear();
    }

    boolean isEmpty() {
        return inHand == null && queue.first == null;
    }

    /** All the gaps that were ever added. */
    Losses losses() {
        return losses;
    }

    long bytes() {
        return queue.bytes;
    }

    /** The place up to which everything is handled. */
    Position handled() {
        updateHandled();
        return new Position(handledEpoch, handledOffset);
    }

    /** The oldest batch of events that is not wholly handled. */
    @Nullable
    DeliveryBatch oldestEvents() {
        DeliveryBatch oldest = inHand != null ? inHand : queue.first;
        while (oldest instanceof GapBatch) {
            oldest = oldest == inHand ? queue.first : oldest.next;
        }
        return oldest;
    }

    long events() {
        DeliveryBatch oldest = oldestEvents();
        return oldest == null ? 0 : Math.max(0, queue.events - oldest.handled);
    }

    private void updateHandled() {
        DeliveryBatch current = inHand != null ? inHand : queue.first;
        if (current == null && !dropped) {
            handledEpoch = receivedEpoch;
            handledOffset = receivedOffset;
        } else if (current != null && current.handled > 0) {
            handledEpoch = current.epoch;
            handledOffset = current.handledOffset();
        }
    }
}
