package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** Makes a new tag for each event: {@code FAMILY/<n>/ret/agent-00042}, where n counts from zero. One thread uses it. */
public final class Tags {
    /** The bytes of every tag. */
    public static final int LENGTH = 40;

    private static final String ENDING = "/ret/agent-00042";
    private static final int LAST_DIGIT = LENGTH - ENDING.length() - 1;
    private static final int DIGITS_READ = 4;

    private final byte[] text;

    /** Makes the tags of a family, with the character that a contender has between a tag's parts. */
    public Tags(String family, char separator) {
        String zeros = "0".repeat(LAST_DIGIT - family.length());
        text = (family + "/" + zeros + ENDING).replace('/', separator).getBytes(ISO_8859_1);
    }

    /** Throws unless a tag has the right length, and its number ends as that of the event with this number does. */
    public static void check(String tag, long number) {
        boolean right = tag.length() == LENGTH;
        long left = number;
        for (int i = 0; right && i < DIGITS_READ; i++) {
            right = tag.charAt(LAST_DIGIT - i) - '0' == left % 10;
            left /= 10;
        }
        if (!right) {
            throw new IllegalStateException("it has the tag " + tag + ", which is not that of event " + number);
        }
    }

    /** The next tag, as a string that nobody has seen before. */
    public String next() {
        String tag = new String(text, ISO_8859_1);
        for (int digit = LAST_DIGIT; text[digit]++ == '9'; digit--) {
            text[digit] = '0';
        }
        return tag;
    }
}
