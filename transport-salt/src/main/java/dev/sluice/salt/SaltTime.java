package dev.sluice.salt;

import dev.sluice.Ext;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;

/** Salt's two spellings of a time, to the microsecond and in UTC. */
final class SaltTime {
    static final int EXT_TYPE = 78;

    private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");
    private static final DateTimeFormatter EXT = formatter("uuuuMMdd'T'HH:mm:ss.SSSSSS");
    private static final DateTimeFormatter STAMP = formatter("uuuu-MM-dd'T'HH:mm:ss.SSSSSS");

    private SaltTime() {}

    /** The instant that a valid ext 78 stands for. Anything else stays an ext, so that nothing is lost. */
    static Object instantOrSame(Ext ext) {
        if (ext.type() != EXT_TYPE) {
            return ext;
        }
        try {
            Instant instant = EXT.parse(new String(ext.bytes(), StandardCharsets.US_ASCII), Instant::from);
            return fitsPython(instant) ? instant : ext;
        } catch (DateTimeParseException e) {
            return ext;
        }
    }

    /** Whether it is in the years 1 to 9999. */
    static boolean fitsPython(Instant instant) {
        return !instant.isBefore(FIRST) && !instant.isAfter(LAST);
    }

    /** The bytes of ext 78. */
    static byte[] extBytes(Instant instant) {
        return EXT.format(instant).getBytes(StandardCharsets.US_ASCII);
    }

    /** The value of {@code _stamp}, as Python's {@code isoformat} writes it: a fraction of zero is left out. */
    static String stamp(Instant instant, boolean withZone) {
        return STAMP.format(instant).replace(".000000", "") + (withZone ? "+00:00" : "");
    }

    private static DateTimeFormatter formatter(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
                .withResolverStyle(ResolverStyle.STRICT)
                .withZone(ZoneOffset.UTC);
    }
}
