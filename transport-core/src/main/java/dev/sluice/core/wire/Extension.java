package dev.sluice.core.wire;

import dev.sluice.Headers;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * What stands between the tag and the payload of a published event whose tag's length has the {@link #FLAG}: a 16-bit
 * length of the rest, a 16-bit length of the headers, and the headers.
 */
public record Extension(Map<String, String> headers) {
    /** The bit of the tag's length that announces one. */
    public static final int FLAG = 0x8000;

    /** The most that its first length may say. */
    public static final int MAX_SIZE = HeaderBlock.MAX_SIZE + 512;

    /** Reads and checks what follows the first length. */
    public static Extension read(ByteBuffer in) {
        try {
            int length = Short.toUnsignedInt(in.getShort());
            return new Extension(Headers.checked(HeaderBlock.decode(in.slice(in.position(), length))));
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw Wire.violation("an event's extension is shorter than its fields");
        } catch (IllegalArgumentException e) {
            throw Wire.violation(String.valueOf(e.getMessage()));
        }
    }

    /** All its bytes, ready to be read. */
    public ByteBuffer encode() {
        byte[] block = HeaderBlock.encode(headers);
        ByteBuffer out = ByteBuffer.allocate(2 * Short.BYTES + block.length);
        return out.putShort((short) (out.capacity() - Short.BYTES))
                .putShort((short) block.length)
                .put(block)
                .flip();
    }
}
