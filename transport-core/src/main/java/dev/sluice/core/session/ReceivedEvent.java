package dev.sluice.core.session;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.core.client.Parcel;
import dev.sluice.core.wire.Envelope;
import dev.sluice.spi.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** An event in the bytes in which it arrived. Its parts are decoded when asked for. */
final class ReceivedEvent extends Parcel implements Event {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final byte[] bytes;

    // Racy, like String.hash: both are immutable, so any thread may make them anew.
    private @Nullable String tag;
    private @Nullable Payload payload;

    ReceivedEvent(byte[] bytes, long epoch, long position) {
        super(bytes.length, epoch, position, (long) LONGS.get(bytes, Envelope.MILLIS));
        this.bytes = bytes;
    }

    static long endOf(byte[] bytes) {
        return (long) LONGS.get(bytes, Envelope.END);
    }

    @Override
    public String tag() {
        String decoded = tag;
        if (decoded == null) {
            decoded = new String(bytes, tagAt(), lengthAt(Envelope.TAG_LENGTH), StandardCharsets.UTF_8);
            tag = decoded;
        }
        return decoded;
    }

    @Override
    public Payload payload() {
        Payload wrapped = payload;
        if (wrapped == null) {
            int at = tagAt() + lengthAt(Envelope.TAG_LENGTH);
            wrapped = Payload.wrap(bytes, at, bytes.length - at);
            payload = wrapped;
        }
        return wrapped;
    }

    @Override
    public Sender sender() {
        return Envelope.decodeSender(bytes, Envelope.HEADER, lengthAt(Envelope.SENDER_LENGTH));
    }

    @Override
    protected Delivery delivery() {
        return this;
    }

    @Override
    public String toString() {
        return "Event[" + Text.quote(tag()) + ", " + payload().size() + " bytes]";
    }

    private int tagAt() {
        return Envelope.HEADER + lengthAt(Envelope.SENDER_LENGTH);
    }

    private int lengthAt(int index) {
        return (bytes[index] & 0xFF) << 8 | (bytes[index + 1] & 0xFF);
    }
}
