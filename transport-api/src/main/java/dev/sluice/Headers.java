package dev.sluice;

import dev.sluice.syntax.Text;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * The rules for headers, which are a few text pairs beside an event's payload. A name is 1 to 64 ASCII letters, digits,
 * hyphens, underscores and dots, and its case counts. A value is any text without a control character.
 */
public final class Headers {
    /** The most headers that a publisher may give an event. */
    public static final int MAX_COUNT = 32;

    /** The most bytes of UTF-8 that their names and values may take together. They do not count toward {@code maxEventSize}. */
    public static final int MAX_BYTES = 4096;

    /** The ids of the hubs from which bridges have taken the event, oldest first, with commas between. */
    public static final String VIA = "via";

    /**
     * The verified identity of a bridged event's first sender, such as {@code user:web}, or {@code unverified}. It is the
     * word of the bridge, whose own identity is the event's {@link Event#sender sender}.
     */
    public static final String ORIGIN = "origin";

    private static final String HUB_PREFIX = "sluice-";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,64}");

    private Headers() {}

    private static boolean isReserved(String name) {
        return name.equalsIgnoreCase(VIA)
                || name.equalsIgnoreCase(ORIGIN)
                || name.regionMatches(true, 0, HUB_PREFIX, 0, HUB_PREFIX.length());
    }

    /**
     * A new map of the headers that anyone may set, for publishing a received event's headers again. Only a bridge or a hub
     * may set {@link #VIA}, {@link #ORIGIN} and {@code sluice-...}, in any letter case.
     */
    public static Map<String, String> withoutReserved(Map<String, String> headers) {
        Map<String, String> rest = new LinkedHashMap<>(headers);
        rest.keySet().removeIf(Headers::isReserved);
        return rest;
    }

    /**
     * For transports: an immutable copy of a publisher's headers, in their order.
     *
     * @throws IllegalArgumentException if a name is reserved or malformed, a value is malformed, or a limit is passed
     */
    public static Map<String, String> checked(Map<String, String> headers) {
        if (headers.size() > MAX_COUNT) {
            throw new IllegalArgumentException("the event has " + headers.size() + " headers and the limit is "
                    + MAX_COUNT + "; move some into the payload");
        }
        Map<String, String> copy = new LinkedHashMap<>(headers);
        int bytes = 0;
        for (Map.Entry<String, String> header : copy.entrySet()) {
            String name = checkedName(Objects.requireNonNull(header.getKey(), "a header's name"));
            String value = Objects.requireNonNull(header.getValue(), "a header's value");
            bytes += name.length()
                    + (value.isEmpty() ? 0 : Text.checkedLength("value of the header " + name, value, MAX_BYTES));
        }
        if (bytes > MAX_BYTES) {
            throw new IllegalArgumentException("the headers take " + bytes + " bytes and the limit is " + MAX_BYTES
                    + "; move some into the payload");
        }
        return Collections.unmodifiableMap(copy);
    }

    private static String checkedName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("the header name " + Text.quote(name)
                    + " must be 1 to 64 ASCII letters, digits, hyphens, underscores and dots");
        }
        if (isReserved(name)) {
            throw new IllegalArgumentException(
                    "the header " + Text.quote(name)
                            + " is reserved: only a bridge sets via and origin, and only a hub sets sluice-...; leave it out or rename it");
        }
        return name;
    }
}
