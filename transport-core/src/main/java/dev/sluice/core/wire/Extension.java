package dev.sluice.core.wire;

import dev.sluice.Headers;
import dev.sluice.client.BridgeStep;
import dev.sluice.syntax.Text;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What stands between the tag and the payload of a published event whose tag's length has the {@link #FLAG}: a 16-bit
 * length of the rest, a 16-bit length of the headers, the headers, and a bridge's step if any bytes are left.
 */
public record Extension(
        Map<String, String> headers, @Nullable BridgeStep step) {
    /** The bit of the tag's length that announces one. */
    public static final int FLAG = 0x8000;

    /** The most that its first length may say. */
    public static final int MAX_SIZE = HeaderBlock.MAX_SIZE + 512;

    private static final Map<String, Integer> MAX_BRIDGE_HEADER_BYTES =
            Map.of(Headers.VIA, 17 * BridgeStep.MAX_HOPS, Headers.ORIGIN, BridgeStep.MAX_ORIGIN_BYTES);

    /** Reads and checks what follows the first length. */
    public static Extension read(ByteBuffer in) {
        try {
            int length = Short.toUnsignedInt(in.getShort());
            Map<String, String> headers = HeaderBlock.decode(in.slice(in.position(), length));
            if (!in.position(in.position() + length).hasRemaining()) {
                return new Extension(Headers.checked(headers), null);
            }
            checkForBridge(headers);
            return new Extension(headers, BridgeFrames.getStep(in));
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw Wire.violation("an event's extension is shorter than its fields");
        } catch (IllegalArgumentException e) {
            throw Wire.violation(String.valueOf(e.getMessage()));
        }
    }

    /** All its bytes, ready to be read. */
    public ByteBuffer encode() {
        byte[] block = HeaderBlock.encode(headers);
        ByteBuffer out =
                ByteBuffer.allocate(2 * Short.BYTES + block.length + (step == null ? 0 : BridgeFrames.maxSize(step)));
        out.putShort((short) 0).putShort((short) block.length).put(block);
        if (step != null) {
            BridgeFrames.putStep(out, step);
        }
        return out.putShort(0, (short) (out.position() - Short.BYTES)).flip();
    }

    private static void checkForBridge(Map<String, String> headers) {
        Map<String, String> others = new LinkedHashMap<>(headers);
        MAX_BRIDGE_HEADER_BYTES.forEach((name, maxBytes) -> {
            String value = others.remove(name);
            if (value != null) {
                Text.checkedLength(name, value, maxBytes);
            }
        });
        Headers.checked(others);
    }
}
