package dev.sluice;

import dev.sluice.syntax.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;

/** Turns Java values into msgpack, refusing what the packer would change or miscount in silence. */
final class PayloadEncoder {
    private static final Spares<PayloadEncoder> ENCODERS = new Spares<>(PayloadEncoder::new);

    private final PackerOutput output = new PackerOutput();
    private final MessagePacker out = MessagePack.newDefaultPacker(output);
    private final KeyCache keys = new KeyCache();

    private PayloadEncoder() {}

    static byte[] encode(Map<?, ?> map) {
        PayloadEncoder encoder = ENCODERS.take();
        try {
            encoder.map(map, 1);
            encoder.out.flush();
            byte[] bytes = encoder.output.take();
            ENCODERS.give(encoder);
            return bytes;
        } catch (Unencodable e) {
            throw new IllegalArgumentException(e.explain());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void value(@Nullable Object value, int depth) throws IOException {
        if (value instanceof String text) {
            string(utf8(text));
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
            map(map, depth + 1);
        } else if (value instanceof Collection<?> collection) {
            array(collection.toArray(), depth + 1);
        } else if (value instanceof Object[] array) {
            array(array, depth + 1);
        } else {
            rareValue(value);
        }
    }

    private void rareValue(Object value) throws IOException {
        if (value instanceof Float number) {
            out.packFloat(number);
        } else if (value instanceof BigInteger number) {
            if (number.bitLength() > (number.signum() < 0 ? 63 : 64)) {
                throw new IllegalArgumentException("an integer is outside -2^63 to 2^64-1; send it as text");
            }
            out.packBigInteger(number);
        } else if (value instanceof CharSequence text) {
            string(utf8(text.toString()));
        } else if (value instanceof Instant instant) {
            out.packTimestamp(instant);
        } else if (value instanceof Ext ext) {
            byte[] bytes = ext.bytes();
            out.packExtensionTypeHeader((byte) ext.type(), bytes.length).writePayload(bytes);
        } else if (value instanceof RawString raw) {
            string(raw.bytes());
        } else {
            throw new Unencodable(value.getClass());
        }
    }

    private void key(@Nullable Object key, int depth) throws IOException {
        if (key instanceof String text && text.length() <= KeyCache.MAX_LENGTH) {
            string(keys.bytesOf(text, PayloadEncoder::utf8));
        } else {
            value(key, depth);
        }
    }

    private void string(byte[] bytes) throws IOException {
        out.packRawStringHeader(bytes.length).writePayload(bytes);
    }

    private static byte[] utf8(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (Character.isBmpCodePoint(text.codePointAt(i))) {
                    throw new IllegalArgumentException("text has an unpaired surrogate at index " + i
                            + ", which UTF-8 cannot hold; send it as byte[] or mend the text");
                }
                i++;
            }
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private void map(Map<?, ?> map, int depth) throws IOException {
        checkDepth(depth);
        if (map instanceof Data data) {
            out.packMapHeader(data.items.length / 2);
            for (Object item : data.items) {
                value(item, depth);
            }
            return;
        }
        int left = map.size();
        out.packMapHeader(left);
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            key(entry.getKey(), depth);
            try {
                value(entry.getValue(), depth);
            } catch (Unencodable e) {
                throw e.under(entry.getKey());
            }
            left--;
        }
        if (left != 0) {
            throw new IllegalArgumentException("a map changed size while it was encoded; publish a copy of it");
        }
    }

    private void array(@Nullable Object[] items, int depth) throws IOException {
        checkDepth(depth);
        out.packArrayHeader(items.length);
        for (Object item : items) {
            value(item, depth);
        }
    }

    /** A value of a type that msgpack lacks. It learns its key on the way up, so that encoding tracks nothing. */
    private static final class Unencodable extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final Class<?> type;
        private String place = "";

        Unencodable(Class<?> type) {
            super(null, null, false, false);
            this.type = type;
        }

        Unencodable under(@Nullable Object key) {
            if (place.isEmpty() && key instanceof String text) {
                place = " (under the key " + Text.quote(text) + ")";
            }
            return this;
        }

        String explain() {
            return "a payload cannot hold a " + type.getTypeName() + place
                    + "; convert it to a map, list, text, number, boolean, byte[] or Instant";
        }
    }

    private static void checkDepth(int depth) {
        if (depth > Payload.MAX_DEPTH) {
            throw new IllegalArgumentException("the payload is nested deeper than the limit of " + Payload.MAX_DEPTH
                    + " levels; flatten it, or check whether it contains itself");
        }
    }
}
