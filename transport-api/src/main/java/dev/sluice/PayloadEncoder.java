package dev.sluice;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;

/** Turns Java values into msgpack, refusing what the packer would change or miscount in silence. */
final class PayloadEncoder {
    private static final Spares<MessageBufferPacker> PACKERS = new Spares<>(MessagePack::newDefaultBufferPacker);

    private PayloadEncoder() {}

    static byte[] encode(Map<?, ?> map) {
        MessageBufferPacker packer = PACKERS.take();
        try {
            map(packer, map, 1);
            byte[] bytes = packer.toByteArray();
            packer.clear();
            PACKERS.give(packer);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void value(MessageBufferPacker out, @Nullable Object value, int depth) throws IOException {
        if (value instanceof String text) {
            text(out, text);
        } else if (value == null) {
            out.packNil();
        } else if (value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte) {
            out.packLong(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            out.packBoolean(flag);
        } else if (value instanceof Double number) {
            out.packDouble(number);
        } else if (value instanceof byte[] bytes) {
            out.packBinaryHeader(bytes.length).writePayload(bytes);
        } else if (value instanceof Map<?, ?> map) {
            map(out, map, depth + 1);
        } else if (value instanceof Collection<?> collection) {
            array(out, collection.toArray(), depth + 1);
        } else if (value instanceof Object[] array) {
            array(out, array, depth + 1);
        } else {
            rareValue(out, value);
        }
    }

    private static void rareValue(MessageBufferPacker out, Object value) throws IOException {
        if (value instanceof Float number) {
            out.packFloat(number);
        } else if (value instanceof BigInteger number) {
            if (number.bitLength() > (number.signum() < 0 ? 63 : 64)) {
                throw new IllegalArgumentException("an integer is outside -2^63 to 2^64-1; send it as text");
            }
            out.packBigInteger(number);
        } else if (value instanceof CharSequence text) {
            text(out, text.toString());
        } else if (value instanceof Instant instant) {
            out.packTimestamp(instant);
        } else if (value instanceof Ext ext) {
            byte[] bytes = ext.bytes();
            out.packExtensionTypeHeader((byte) ext.type(), bytes.length).writePayload(bytes);
        } else if (value instanceof RawString raw) {
            byte[] bytes = raw.bytes();
            out.packRawStringHeader(bytes.length).writePayload(bytes);
        } else {
            throw new IllegalArgumentException(
                    "a payload cannot hold a " + value.getClass().getTypeName()
                            + "; convert it to a map, list, text, number, boolean, byte[] or Instant");
        }
    }

    private static void text(MessageBufferPacker out, String text) throws IOException {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (Character.isBmpCodePoint(text.codePointAt(i))) {
                    throw new IllegalArgumentException("text has an unpaired surrogate at index " + i
                            + ", which UTF-8 cannot hold; send it as byte[] or mend the text");
                }
                i++;
            }
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.packRawStringHeader(bytes.length).writePayload(bytes);
    }

    private static void map(MessageBufferPacker out, Map<?, ?> map, int depth) throws IOException {
        checkDepth(depth);
        if (map instanceof Data data) {
            out.packMapHeader(data.items.length / 2);
            for (Object item : data.items) {
                value(out, item, depth);
            }
            return;
        }
        int left = map.size();
        out.packMapHeader(left);
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            value(out, entry.getKey(), depth);
            value(out, entry.getValue(), depth);
            left--;
        }
        if (left != 0) {
            throw new IllegalArgumentException("a map changed size while it was encoded; publish a copy of it");
        }
    }

    private static void array(MessageBufferPacker out, @Nullable Object[] items, int depth) throws IOException {
        checkDepth(depth);
        out.packArrayHeader(items.length);
        for (Object item : items) {
            value(out, item, depth);
        }
    }

    private static void checkDepth(int depth) {
        if (depth > Payload.MAX_DEPTH) {
            throw new IllegalArgumentException("the payload is nested deeper than the limit of " + Payload.MAX_DEPTH
                    + " levels; flatten it, or check whether it contains itself");
        }
    }
}
