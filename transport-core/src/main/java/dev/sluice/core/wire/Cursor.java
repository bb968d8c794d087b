package dev.sluice.core.wire;

import dev.sluice.syntax.Text;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in a log. Its text is what users store, so every later version must read it.
 *
 * @param epoch the run of the hub; zero for no place at all
 * @param position how many bytes of that run's log come before the place
 */
public record Cursor(long epoch, long position) {
    /** No place. Its text is empty. */
    public static final Cursor NONE = new Cursor(0, 0);

    private static final Pattern TEXT = Pattern.compile("1-(?!0{16})([0-9a-f]{16})-([0-9a-f]{1,15})");

    /** Reads what {@link #toString} wrote. */
    public static Cursor parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("the cursor " + Text.quote(text)
                    + " is not one that Sluice made; pass an event's or a subscription's cursor unchanged");
        }
        return new Cursor(Long.parseUnsignedLong(parts.group(1), 16), Long.parseLong(parts.group(2), 16));
    }

    @Override
    public String toString() {
        return epoch == 0 ? "" : "1-" + HexFormat.of().toHexDigits(epoch) + "-" + Long.toHexString(position);
    }
}
