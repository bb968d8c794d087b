package dev.sluice.core.wire;

import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;

/** Checks a peer's tags at the speed of the data path. */
public final class Tags {
    private static final long ONES = 0x0101010101010101L;

    private Tags() {}

    /** Throws a protocol error unless the bytes are valid UTF-8 with no control character. */
    public static void check(ByteBuffer in, int at, int length) {
        if (!isPrintableAscii(in, at, length)) {
            byte[] bytes = new byte[length];
            in.get(at, bytes);
            Wire.name(bytes, length, "tag", Text.MAX_TAG_BYTES);
        }
    }

    private static boolean isPrintableAscii(ByteBuffer in, int at, int length) {
        if (length < Long.BYTES) {
            long word = ' ' * ONES;
            for (int i = 0; i < length; i++) {
                word = word << 8 | (in.get(at + i) & 0xFF);
            }
            return strays(word) == 0;
        }
        long strays = strays(in.getLong(at + length - Long.BYTES));
        for (int i = 0; i < length - Long.BYTES; i += Long.BYTES) {
            strays |= strays(in.getLong(at + i));
        }
        return strays == 0;
    }

    /** Not zero if any byte is outside 0x20 to 0x7E: adding 1 or taking away 0x20 then sets a top bit. */
    private static long strays(long word) {
        return (word | (word + ONES) | (word - ' ' * ONES)) & (ONES << 7);
    }
}
