package dev.sluice.core.session;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.GapRecord;
import dev.sluice.syntax.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event in the bytes in which it arrived. Its parts are decoded when asked for. */
final class ReceivedEvent implements Event {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final byte[] bytes;
    private final int at;
    private final long epoch;

    // Racy, like String.hash: both are immutable, so any thread may make them anew.
    private @Nullable String tag;
    private @Nullable Payload payload;

    ReceivedEvent(byte[] bytes, int at, long epoch) {
        this.bytes = bytes;
        this.at = at;
        this.epoch = epoch;
    }

    /** The event or the bridge's gap whose envelope starts at an index. */
    static Delivery deliveryAt(byte[] bytes, int at, long epoch) {
        long lengths = longAt(bytes, at);
        int tagAt = at + Envelope.tagOffset(lengths);
        return Envelope.tagLength(lengths) > 1 && GapRecord.isGap(bytes[tagAt])
                ? GapRecord.toGap(bytes, tagAt)
                : new ReceivedEvent(bytes, at, epoch);
    }

    static long longAt(byte[] bytes, int index) {
        return (long) LONGS.get(bytes, index);
    }

    @Override
    public String tag() {
        String decoded = tag;
        if (decoded == null) {
            long lengths = longAt(bytes, at);
            decoded = new String(
                    bytes, at + Envelope.tagOffset(lengths), Envelope.tagLength(lengths), StandardCharsets.UTF_8);
            tag = decoded;
        }
        return decoded;
    }

    @Override
    public Payload payload() {
        Payload wrapped = payload;
        if (wrapped == null) {
            long lengths = longAt(bytes, at);
            int size = Envelope.payloadLength(lengths);
            wrapped = Payload.wrap(bytes, at + Envelope.size(lengths) - size, size);
            payload = wrapped;
        }
        return wrapped;
    }

    @Override
    public Instant time() {
        return Instant.ofEpochMilli(longAt(bytes, at + Envelope.MILLIS));
    }

    @Override
    public Sender sender() {
        return Envelope.decodeSender(
                bytes, at + Envelope.HEADER, Envelope.tagOffset(longAt(bytes, at)) - Envelope.HEADER);
    }

    @Override
    public Map<String, String> headers() {
        return Envelope.decodeHeaders(
                bytes, at + Envelope.HEADER, Envelope.tagOffset(longAt(bytes, at)) - Envelope.HEADER);
    }

    @Override
    public String cursor() {
        return new Cursor(epoch, longAt(bytes, at + Envelope.END)).toString();
    }

    @Override
    public String toString() {
        return "Event[" + Text.quote(tag()) + ", " + payload().size() + " bytes]";
    }
}
