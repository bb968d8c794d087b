package dev.sluice.syntax;

import java.util.HexFormat;

/** The rules for tags and names, and safe quoting of other people's text. */
public final class Text {
    /** The longest tag or pattern, in bytes of UTF-8. */
    public static final int MAX_TAG_BYTES = 1024;

    private static final int MAX_QUOTED_CHARS = 200;

    private Text() {}

    /**
     * The length in UTF-8 of a tag, pattern or name.
     *
     * @param what what to call the text in the error
     * @throws IllegalArgumentException if it is empty or too long, or has a control character or unpaired surrogate
     */
    public static int checkedLength(String what, String text, int maxBytes) {
        long bytes = text.length();
        for (int i = plainStart(text); i < text.length(); i++) {
            char c = text.charAt(i);
            if (isPlain(c)) {
                continue;
            }
            if (Character.isISOControl(c)
                    || (Character.isSurrogate(c) && Character.isBmpCodePoint(text.codePointAt(i)))) {
                throw new IllegalArgumentException("the " + what + " " + quote(text)
                        + " has a control character or unpaired surrogate at index " + i + "; remove it");
            }
            bytes += c < 0x800 ? 1 : 2;
            if (Character.isSurrogate(c)) {
                i++;
            }
        }
        if (bytes == 0 || bytes > maxBytes) {
            throw new IllegalArgumentException("the " + what + " " + quote(text) + " is " + bytes
                    + " bytes long but must be 1 to " + maxBytes + " bytes of UTF-8");
        }
        return (int) bytes;
    }

    /** The text in double quotes, escaped, and shortened if it is long: for a message or a log line. */
    public static String quote(String text) {
        String shown = text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
        return '"' + escape(shown.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    /** The text with everything that could steer a terminal or split a log line written as a Unicode escape. */
    public static String escape(String text) {
        var out = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            switch (Character.getType(point)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> {
                    for (char c : Character.toChars(point)) {
                        out.append("\\u").append(HexFormat.of().toHexDigits(c));
                    }
                }
                default -> out.appendCodePoint(point);
            }
        });
        return out.toString();
    }

    /** How many characters at the start are printable ASCII. Every publish runs this, and the JIT can unroll it. */
    private static int plainStart(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isPlain(text.charAt(i))) {
                return i;
            }
        }
        return text.length();
    }

    private static boolean isPlain(char c) {
        return c >= ' ' && c < 0x7F;
    }
}
