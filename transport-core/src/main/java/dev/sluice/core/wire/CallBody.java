package dev.sluice.core.wire;

import dev.sluice.Payload;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The payload of a request or a reply, which is either whole or still arriving in chunks. Not thread-safe. */
public final class CallBody {
    private final int size;
    private @Nullable Payload whole;
    private @Nullable ByteBuffer arrived;

    /** The bytes that may still come in chunks. */
    private int expected;

    private CallBody(int size, @Nullable Payload whole) {
        this.size = size;
        this.whole = whole;
    }

    /** A body that is whole. */
    public static CallBody of(Payload payload) {
        return new CallBody(payload.size(), payload);
    }

    static CallBody read(ByteBuffer in) {
        int size = in.getInt();
        if (size < 0 || size > Wire.MAX_EVENT) {
            throw Wire.violation(
                    "a payload claims " + Integer.toUnsignedString(size) + " bytes and the limit is " + Wire.MAX_EVENT);
        }
        if (size > CallFrames.MAX_INLINE) {
            return new CallBody(size, null);
        }
        byte[] bytes = new byte[size];
        in.get(bytes);
        return of(Payload.wrap(bytes));
    }

    /** The payload's size in bytes. */
    public int size() {
        return size;
    }

    /** Whether the payload travels in chunks. */
    public boolean isChunked() {
        return size > CallFrames.MAX_INLINE;
    }

    /** The payload, which must be whole. */
    public Payload payload() {
        return Objects.requireNonNull(whole);
    }

    /** Gets ready for the chunks. False means that the heap has no room for them, so that they will be dropped. */
    public boolean allocate() {
        expected = size;
        try {
            arrived = ByteBuffer.allocate(size);
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    /** Takes a chunk, and says whether it was the last. */
    public boolean append(ByteBuffer chunk) {
        if (expected == 0 || chunk.remaining() > expected) {
            throw Wire.violation("a chunk came unasked, or runs past its payload of " + size + " bytes");
        }
        expected -= chunk.remaining();
        if (arrived != null && !arrived.put(chunk).hasRemaining()) {
            whole = Payload.wrap(arrived.array());
            arrived = null;
        }
        return expected == 0;
    }

    /** Whether all of the payload is here. */
    public boolean isWhole() {
        return whole != null;
    }

    void put(ByteBuffer out) {
        out.putInt(size);
        if (!isChunked()) {
            payload().copyTo(0, size, out);
        }
    }
}
