package dev.sluice.salt;

import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to write to one release of Salt, as far as the settings {@code version} and {@code framing} tell.
 *
 * @param framing that of the pull socket; null for a client that only listens
 * @param major the release's first number; zero if no version is given
 */
record Dialect(@Nullable Framing framing, int major) {
    private static final Pattern VERSION = Pattern.compile("([0-9]{4})\\.([0-9]{1,3})");
    private static final int FIRST_WITH_ZONE = 3008;

    /** The last release of each series whose framing is known, and the first with a prefix on its pull socket. */
    private static final Map<Integer, Series> SERIES = Map.of(
            3005, new Series(5, Integer.MAX_VALUE),
            3006, new Series(27, 26),
            3007, new Series(14, Integer.MAX_VALUE),
            3008, new Series(2, 2));

    static Dialect of(Settings settings) {
        Optional<Framing> stated = Framing.stated(settings);
        String version = settings.text("version").orElse(null);
        if (version == null) {
            return new Dialect(stated.orElse(null), 0);
        }
        Matcher parts = VERSION.matcher(version);
        if (!parts.matches()) {
            throw new IllegalArgumentException("version is " + Secrets.quoteValue(version, List.of())
                    + " but must be the number that salt-call --version prints, like 3008.2");
        }
        int major = Integer.parseInt(parts.group(1));
        int minor = Integer.parseInt(parts.group(2));
        Series series = SERIES.get(major);
        if (stated.isEmpty() && (series == null || minor > series.last)) {
            throw new IllegalArgumentException("the framing of Salt " + version + " is not known; add framing=prefixed"
                    + " or framing=bare, and check that an event which you send comes back");
        }
        return new Dialect(
                stated.orElseGet(
                        () -> series != null && minor >= series.firstPrefixed ? Framing.PREFIXED : Framing.BARE),
                major);
    }

    /**
     * Whether {@code _stamp} ends in {@code +00:00}. Without a version, only 3008.2 shows itself: no earlier release has a
     * prefixed pull socket beside a bare pub socket.
     *
     * @param heard the framing of the pub socket, or null before its first event
     */
    boolean stampsZone(@Nullable Framing heard) {
        return major > 0 ? major >= FIRST_WITH_ZONE : framing == Framing.PREFIXED && heard == Framing.BARE;
    }

    private record Series(int last, int firstPrefixed) {}
}
