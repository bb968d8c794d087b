package dev.sluice;

import java.io.IOException;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageUnpacker;

/**
 * Estimates the heap that a payload would take once decoded, without building it. One byte of msgpack can become three
 * objects, so the limit on an event's size does not bound that. The costs are those of a JVM with compressed references.
 */
final class DecodedSize {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    /** No payload takes more for each of its bytes. */
    private static final int MAX_GROWTH = 128;

    private static final int REFERENCE = 4;
    private static final int BIG_INTEGER = 64;
    private static final int ARRAY = 20;
    private static final int WRAPPER = 24;
    private static final int MAP = 32;

    /** What a key takes in the index of {@link Data}. Only one map's index has to fit at a time. */
    private static final int INDEX_ENTRY = 120;

    private final MessageUnpacker in;
    private final byte[] bytes;
    private final int offset;
    private final int size;

    /** How many items are still to come in each open container, and which of the containers are maps. */
    private final long[] left = new long[Payload.MAX_DEPTH + 2];

    private final boolean[] isMap = new boolean[left.length];
    private final KeyCache keys = new KeyCache();
    private int depth;
    private long total;
    private long widestMap;

    private DecodedSize(byte[] bytes, int offset, int size) {
        this.in = MessagePack.newDefaultUnpacker(bytes, offset, size);
        this.bytes = bytes;
        this.offset = offset;
        this.size = size;
    }

    /** Refuses a payload that would take more than half of the heap that its own bytes leave. */
    static void requireRoom(byte[] bytes, int offset, int size) {
        long limit = (HEAP - size) / 2;
        if ((long) size * MAX_GROWTH > limit) {
            long estimate = estimate(bytes, offset, size);
            if (estimate > limit) {
                throw tooLarge(
                        size,
                        "it would take about " + (estimate >> 20) + " MiB, and the limit is " + (limit >> 20)
                                + " MiB, half of the heap beside the payload");
            }
        }
    }

    static SluiceException tooLarge(int size, String why) {
        return new SluiceException(
                SluiceException.Reason.MALFORMED,
                "the payload of " + size + " bytes is too large to decode: " + why + "; raise -Xmx, or send less");
    }

    /** For a malformed payload it counts up to the flaw, which is as far as the decoder gets. */
    static long estimate(byte[] bytes, int offset, int size) {
        var walk = new DecodedSize(bytes, offset, size);
        try {
            walk.all();
        } catch (IOException | MessagePackException malformed) {
            // The decoder says what is wrong.
        }
        return walk.total + walk.widestMap * INDEX_ENTRY;
    }

    private void all() throws IOException {
        left[0] = 1;
        while (depth >= 0 && depth <= Payload.MAX_DEPTH) {
            if (left[depth] == 0) {
                depth--;
            } else {
                boolean key = left[depth]-- % 2 == 0 && isMap[depth];
                total += value(key);
            }
        }
    }

    private long value(boolean key) throws IOException {
        MessageFormat format = in.getNextFormat();
        return switch (format.getValueType()) {
            case ARRAY -> open(in.unpackArrayHeader(), false, 2 * WRAPPER);
            case MAP -> open(2L * in.unpackMapHeader(), true, MAP + ARRAY);
            case STRING -> text(in.unpackRawStringHeader(), key);
            case BINARY -> ARRAY + skip(in.unpackBinaryHeader());
            case EXTENSION ->
                WRAPPER + ARRAY + 2 * skip(in.unpackExtensionTypeHeader().getLength());
            case INTEGER, FLOAT, BOOLEAN, NIL -> {
                in.skipValue();
                yield switch (format) {
                    case POSFIXINT, NEGFIXINT, BOOLEAN, NIL -> 0;
                    case UINT64 -> BIG_INTEGER;
                    default -> WRAPPER;
                };
            }
        };
    }

    private long open(long items, boolean map, int wrappers) throws IOException {
        requireBytes(items);
        depth++;
        left[depth] = items;
        isMap[depth] = map;
        widestMap = Math.max(widestMap, map ? items / 2 : 0);
        return items == 0 ? 0 : wrappers + ARRAY + items * REFERENCE;
    }

    private long text(int length, boolean key) throws IOException {
        int start = offset + (int) in.getTotalReadBytes();
        long cost = WRAPPER + ARRAY + skip(length);
        return length == 0 || (key && length <= KeyCache.MAX_LENGTH && keys.repeats(bytes, start, length)) ? 0 : cost;
    }

    private long skip(int length) throws IOException {
        requireBytes(length);
        in.readPayloadAsReference(length);
        return length;
    }

    private void requireBytes(long count) throws IOException {
        if (count > size - in.getTotalReadBytes()) {
            throw new IOException("the payload is cut short");
        }
    }
}
