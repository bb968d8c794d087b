package dev.sluice.cli.io;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/** Tells the encoding of JSON from its start: a byte order mark, or the zero bytes of its first, ASCII, character. */
final class Encoding {
    static final int BYTES_NEEDED = Integer.BYTES;

    private Encoding() {}

    static Charset of(ByteBuffer start) {
        if (start.remaining() >= Integer.BYTES) {
            if (isFirstCharacter(start.getInt(0))) {
                return Charset.forName("UTF-32BE");
            }
            if (isFirstCharacter(Integer.reverseBytes(start.getInt(0)))) {
                return Charset.forName("UTF-32LE");
            }
        }
        if (start.remaining() >= Character.BYTES) {
            if (isFirstCharacter(start.getChar(0))) {
                return UTF_16BE;
            }
            if (isFirstCharacter(Character.reverseBytes(start.getChar(0)))) {
                return UTF_16LE;
            }
        }
        return UTF_8;
    }

    private static boolean isFirstCharacter(int unit) {
        return unit == LineReader.BYTE_ORDER_MARK || (unit > 0 && unit < 0x80);
    }
}
