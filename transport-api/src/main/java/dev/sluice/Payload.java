package dev.sluice;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One encoded msgpack map. It is immutable, so it can be encoded once and published or forwarded many times. */
public final class Payload {
    static final int MAX_DEPTH = 256;

    private final byte[] bytes;
    private final int offset;
    private final int size;
    private @Nullable Data data; // Racy, like String.hash: Data's fields are final, so any thread may decode it anew.

    private Payload(byte[] bytes, int offset, int size) {
        this.bytes = bytes;
        this.offset = offset;
        this.size = size;
    }

    /**
     * Encodes a map. Keys and values may be null, {@code Boolean}, the boxed integers, {@code BigInteger} up to 2^64-1,
     * {@code Float}, {@code Double}, {@code CharSequence}, {@code byte[]}, {@code Instant}, {@link Ext},
     * {@link RawString}, and maps, collections and object arrays of those, at most 256 levels deep.
     *
     * @throws IllegalArgumentException for anything else, and for text with an unpaired surrogate
     */
    public static Payload of(Map<?, ?> data) {
        return wrap(PayloadEncoder.encode(data));
    }

    /** Takes a whole array as {@link #wrap(byte[], int, int)} does. */
    public static Payload wrap(byte[] msgpack) {
        return new Payload(msgpack, 0, msgpack.length);
    }

    /**
     * Takes bytes that are msgpack already. They are neither checked nor copied, so the caller must never change them,
     * not even after publishing.
     */
    public static Payload wrap(byte[] msgpack, int offset, int size) {
        Objects.checkFromIndexSize(offset, size, msgpack.length);
        return new Payload(msgpack, offset, size);
    }

    /** The encoded size in bytes, which is what {@code maxEventSize} limits. */
    public int size() {
        return size;
    }

    /** A copy of the encoded bytes. */
    public byte[] toByteArray() {
        return Arrays.copyOfRange(bytes, offset, offset + size);
    }

    /** For transports: puts {@code length} bytes, starting at {@code from}, at the target's position, and advances it. */
    public void copyTo(int from, int length, ByteBuffer target) {
        Objects.checkFromIndexSize(from, length, size);
        target.put(bytes, offset + from, length);
    }

    /**
     * For transports: how many bytes beyond its size it keeps from being collected, because it is part of a larger array.
     * That is none if {@code kept}, a payload that the caller keeps anyway, is part of the same array.
     */
    public int extraBytesKept(@Nullable Payload kept) {
        return (kept != null && kept.bytes == bytes) ? 0 : bytes.length - size;
    }

    /**
     * The map, decoded on first use. Msgpack timestamps become {@code Instant}.
     *
     * @throws SluiceException with {@link SluiceException.Reason#MALFORMED} if it is not one well-formed map, or if
     *     decoding it would take more than half of the heap that its own bytes leave
     */
    public Data data() {
        Data decoded = data;
        if (decoded == null) {
            decoded = decode(Timestamps::instantOrSame);
            data = decoded;
        }
        return decoded;
    }

    /** Decodes the map anew, and fails, as {@link #data} does, putting the function's result in each ext's place. */
    public Data decode(Function<Ext, Object> extensions) {
        return PayloadDecoder.decode(bytes, offset, size, extensions);
    }

    /** Whether the other is a payload of the same bytes. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Payload that
                && Arrays.equals(bytes, offset, offset + size, that.bytes, that.offset, that.offset + that.size);
    }

    @Override
    public int hashCode() {
        return ByteBuffer.wrap(bytes, offset, size).hashCode();
    }

    /** The size alone, so that logging a payload discloses nothing. */
    @Override
    public String toString() {
        return "Payload[" + size + " bytes]";
    }
}
