package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Writes any text in printable ASCII, with {@code %XX} for a byte of UTF-8. */
final class PercentCoding {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PercentCoding() {}

    /** Escapes spaces, percent signs, whatever is not printable ASCII, and the reserved characters. */
    static String encode(String text, String reserved) {
        var out = new StringBuilder(text.length());
        for (byte b : text.getBytes(UTF_8)) {
            if (b > ' ' && b < 0x7F && b != '%' && reserved.indexOf(b) < 0) {
                out.append((char) b);
            } else {
                HEX.toHexDigits(out.append('%'), b);
            }
        }
        return out.toString();
    }

    /** A percent sign that starts no escape stands for itself, and bytes that are not UTF-8 become U+FFFD. */
    static String decode(String text) {
        if (text.indexOf('%') < 0) {
            return text;
        }
        byte[] bytes = text.getBytes(UTF_8);
        int length = 0;
        int at = 0;
        while (at < bytes.length) {
            if (bytes[at] == '%'
                    && at + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[at + 1])
                    && HexFormat.isHexDigit(bytes[at + 2])) {
                bytes[length++] =
                        (byte) (HexFormat.fromHexDigit(bytes[at + 1]) << 4 | HexFormat.fromHexDigit(bytes[at + 2]));
                at += 3;
            } else {
                bytes[length++] = bytes[at++];
            }
        }
        return new String(bytes, 0, length, UTF_8);
    }
}
