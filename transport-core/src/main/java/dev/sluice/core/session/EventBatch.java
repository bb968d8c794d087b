package dev.sluice.core.session;

import dev.sluice.Delivery;
import dev.sluice.Headers;
import dev.sluice.client.DeliveryBatch;
import dev.sluice.core.wire.Envelope;

/** Events that arrived together, in one array. Their objects are made on the consumer's thread, as it comes to them. */
final class EventBatch extends DeliveryBatch {
    /** Whoever keeps one event keeps its neighbours' bytes too, so they must be few. */
    static final int MAX_SHARED_BYTES = 4096;

    private final byte[] bytes;
    private final long hubEpoch;
    private int at;
    private int handledAt;

    EventBatch(byte[] bytes, int events, long epoch, long position) {
        super(events, bytes.length, epoch, position, ReceivedEvent.longAt(bytes, Envelope.MILLIS));
        this.bytes = bytes;
        this.hubEpoch = epoch;
    }

    @Override
    protected Delivery delivery() {
        return ReceivedEvent.deliveryAt(bytes, at, hubEpoch);
    }

    @Override
    protected String gapVia() {
        return new ReceivedEvent(bytes, at, hubEpoch).headers().getOrDefault(Headers.VIA, "");
    }

    @Override
    protected void onHandled() {
        handledAt = at;
        at += Envelope.size(ReceivedEvent.longAt(bytes, at));
    }

    @Override
    protected long handledOffset() {
        return ReceivedEvent.longAt(bytes, handledAt + Envelope.END);
    }
}
