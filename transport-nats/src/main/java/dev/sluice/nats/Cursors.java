package dev.sluice.nats;

import dev.sluice.client.Position;
import dev.sluice.syntax.Text;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a position, which users store. It is spelled as a hub's is, so each side takes the other's as foreign. */
final class Cursors {
    private static final Pattern TEXT = Pattern.compile("1-(?!0{16})([0-9a-f]{16})-([0-9a-f]{1,15})");

    private Cursors() {}

    static String spell(Position position) {
        return "1-" + HexFormat.of().toHexDigits(position.epoch()) + "-" + Long.toHexString(position.offset());
    }

    static Position parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("the cursor " + Text.quote(text)
                    + " is not one that Sluice made; pass an event's or a subscription's cursor unchanged");
        }
        return new Position(Long.parseUnsignedLong(parts.group(1), 16), Long.parseLong(parts.group(2), 16));
    }
}
