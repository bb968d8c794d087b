package dev.sluice.core.inspect;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;

/** An event that was read from a store's files. */
final class StoredEvent implements Event {
    private final ByteBuffer envelope;
    private final long lengths;
    private final long epoch;

    StoredEvent(byte[] envelope, long epoch) {
        this.envelope = ByteBuffer.wrap(envelope);
        this.lengths = this.envelope.getLong(0);
        this.epoch = epoch;
    }

    @Override
    public String tag() {
        return new String(
                envelope.array(), Envelope.tagOffset(lengths), Envelope.tagLength(lengths), StandardCharsets.UTF_8);
    }

    @Override
    public Payload payload() {
        int size = Envelope.payloadLength(lengths);
        return Payload.wrap(envelope.array(), Envelope.size(lengths) - size, size);
    }

    @Override
    public Instant time() {
        return Instant.ofEpochMilli(envelope.getLong(Envelope.MILLIS));
    }

    @Override
    public Sender sender() {
        return Envelope.decodeSender(envelope.array(), Envelope.HEADER, Envelope.tagOffset(lengths) - Envelope.HEADER);
    }

    @Override
    public String cursor() {
        return new Cursor(epoch, envelope.getLong(Envelope.END)).toString();
    }
}
