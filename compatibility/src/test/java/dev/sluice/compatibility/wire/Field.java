package dev.sluice.compatibility.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.StringJoiner;

/** One field of a frame, and its spelling in a recording, which has no spaces. */
record Field(String name, String encoding) {
    private static final int MIN_RUN = 16;
    private static final HexFormat HEX = HexFormat.of();

    static Field parse(String declaration) {
        String[] parts = declaration.split(":", -1);
        return new Field(parts[0], parts[1]);
    }

    String read(ByteBuffer in) {
        return switch (encoding) {
            case "u8" -> Integer.toString(Byte.toUnsignedInt(in.get()));
            case "u32" -> Integer.toUnsignedString(in.getInt());
            case "u64" -> Long.toUnsignedString(in.getLong());
            case "id" -> readBytes(in, 16);
            case "magic" -> readText(in, 6);
            case "text" -> readText(in, in.getChar());
            case "texts" -> {
                var texts = new StringJoiner(",");
                for (int left = in.getChar(); left > 0; left--) {
                    texts.add(readText(in, in.getChar()));
                }
                yield texts.toString();
            }
            default -> throw new IllegalStateException(encoding);
        };
    }

    void write(String value, ByteBuffer out) {
        switch (encoding) {
            case "u8" -> out.put((byte) Integer.parseInt(value));
            case "u32" -> out.putInt(Integer.parseUnsignedInt(value));
            case "u64" -> out.putLong(Long.parseUnsignedLong(value));
            case "id" -> out.put(bytes(value));
            case "magic" -> out.put(text(value));
            case "text" -> out.putChar((char) text(value).length).put(text(value));
            case "texts" -> {
                String[] texts = value.split(",", -1);
                out.putChar((char) texts.length);
                for (String each : texts) {
                    out.putChar((char) text(each).length).put(text(each));
                }
            }
            default -> throw new IllegalStateException(encoding);
        }
    }

    static String readText(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return new String(bytes, UTF_8).replace("%", "%25").replace(" ", "%20").replace(",", "%2C");
    }

    static byte[] text(String spelled) {
        return spelled.replace("%2C", ",")
                .replace("%20", " ")
                .replace("%25", "%")
                .getBytes(UTF_8);
    }

    /** Spells bytes in hex, and a long run of one byte as in {@code +07*5000+}. */
    static String readBytes(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        var spelled = new StringBuilder();
        for (int start = 0, end = 0; start < length; start = end) {
            while (end < length && bytes[end] == bytes[start]) {
                end++;
            }
            String digits = HEX.toHexDigits(bytes[start]);
            spelled.append(
                    end - start < MIN_RUN ? digits.repeat(end - start) : "+" + digits + "*" + (end - start) + "+");
        }
        return spelled.toString().replace("++", "+");
    }

    static byte[] bytes(String spelled) {
        var bytes = new ByteArrayOutputStream();
        for (String part : spelled.split("\\+", -1)) {
            String[] run = part.split("\\*", -1);
            bytes.writeBytes(HEX.parseHex(run[0].repeat(run.length == 1 ? 1 : Integer.parseInt(run[1]))));
        }
        return bytes.toByteArray();
    }
}
