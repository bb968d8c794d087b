package dev.sluice.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Headers;
import dev.sluice.syntax.Text;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** An event's headers as bytes. Each is an 8-bit length, the name, a 16-bit length and the value. */
public final class HeaderBlock {
    private static final int LENGTHS = 3;

    /** The room for the headers that bridges and hubs add. */
    private static final int RESERVED_BYTES = 2048;

    /** The longest block. */
    public static final int MAX_SIZE = Headers.MAX_BYTES + LENGTHS * Headers.MAX_COUNT + RESERVED_BYTES;

    private HeaderBlock() {}

    /** Encodes headers that are valid. */
    public static byte[] encode(Map<String, String> headers) {
        var out = new ByteArrayOutputStream();
        headers.forEach((name, value) -> {
            byte[] text = value.getBytes(UTF_8);
            out.write(name.length());
            out.writeBytes(name.getBytes(UTF_8));
            out.write(text.length >>> Byte.SIZE);
            out.write(text.length);
            out.writeBytes(text);
        });
        return out.toByteArray();
    }

    /** Decodes all that remains in the buffer. It throws a protocol error if that is no block, but checks no name or value. */
    public static Map<String, String> decode(ByteBuffer in) {
        Map<String, String> headers = new LinkedHashMap<>();
        try {
            while (in.hasRemaining()) {
                String name = text(in, Byte.toUnsignedInt(in.get()));
                if (headers.put(name, text(in, Short.toUnsignedInt(in.getShort()))) != null) {
                    throw Wire.violation("the header " + Text.quote(name) + " is repeated");
                }
            }
        } catch (BufferUnderflowException e) {
            throw Wire.violation("an event's headers end in the middle of one");
        }
        return Collections.unmodifiableMap(headers);
    }

    private static String text(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }
}
