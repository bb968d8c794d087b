package dev.sluice.client;

import dev.sluice.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * Events that arrived together, for a transport that makes their objects only as the consumer comes to them. A simpler
 * transport posts them one by one, with {@link DeliveryQueue#post(dev.sluice.Event, int, Position)}. Only the consumer
 * moves through a batch, and its methods must not block or throw.
 */
public abstract class DeliveryBatch {
    final int events;
    final int cost;
    final long epoch;
    final long offset;
    final long millis;

    @Nullable
    DeliveryBatch next;

    /** Other threads may see a slightly stale count, which is always one that was reached. */
    int handled;

    /**
     * Makes a batch.
     *
     * @param events how many it holds, at least one
     * @param cost the bytes that it takes of the window
     * @param epoch with the offset, the {@link Position} after its last event
     * @param millis when the hub accepted its first event, or zero if that is unknown
     */
    protected DeliveryBatch(int events, int cost, long epoch, long offset, long millis) {
        this.events = events;
        this.cost = cost;
        this.epoch = epoch;
        this.offset = offset;
        this.millis = millis;
    }

    /** The first event that is not handled yet. */
    protected abstract Delivery delivery();

    /** If that delivery is a gap that a bridge has brought, its {@code via} header, and otherwise nothing. */
    protected String gapVia() {
        return "";
    }

    /** Is told that the event that {@link #delivery} gave is handled. */
    protected void onHandled() {}

    /** The offset after the last handled event, once there is one. Any thread may call, and a stale answer will do. */
    protected long handledOffset() {
        return offset;
    }

    /** Counts the present delivery as handled, and says whether another follows. */
    final boolean advance() {
        onHandled();
        return ++handled < events;
    }
}
