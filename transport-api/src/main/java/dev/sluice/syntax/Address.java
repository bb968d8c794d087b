package dev.sluice.syntax;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed {@code scheme:location?name=value&...}.
 *
 * @param scheme the part before the colon, in lower case
 * @param location what stands between the colon and the question mark, with any {@code //}, percent-decoded
 * @param settings the address's settings, laid over the defaults, which are those of the options
 */
public record Address(String scheme, String location, Settings settings) {
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
    private static final Pattern CREDENTIAL =
            Pattern.compile("(?i)[&;,#\\s]\\w{0,20}(?:pass|pwd|secret|token|key|auth|cred)\\w{0,20}=");

    /** The settings that people are apt to write without a value. */
    private static final List<String> FLAGS = List.of("lazy", "insecure");

    /**
     * Parses an address. {@code %XX} stands for a byte of UTF-8 in the location and in values.
     *
     * @throws IllegalArgumentException if it has no scheme, or a setting lacks a value, comes twice, or is a
     *     credential that stands before the question mark
     */
    public static Address parse(String text, Map<String, String> defaults) {
        int colon = text.indexOf(':');
        if (colon < 0 || !text.substring(0, colon).matches("[A-Za-z][A-Za-z0-9+.-]*")) {
            throw new IllegalArgumentException("the address " + Text.quote(Secrets.redact(text))
                    + " has no scheme; write it like unix:/run/acme/bus or tcp://127.0.0.1:7400");
        }
        int query = text.indexOf('?');
        String location = text.substring(colon + 1, query < 0 ? text.length() : query);
        // It would become part of a path, which messages and the status show.
        if (CREDENTIAL.matcher(location).find()) {
            throw new IllegalArgumentException(
                    "the address " + Text.quote(Secrets.redact(text))
                            + " has a setting before the question mark; put ? before the first one, or write = in a path as %3D");
        }
        var values = new HashMap<>(defaults);
        var seen = new HashSet<String>();
        for (String pair : query < 0 ? new String[0] : text.substring(query + 1).split("&", -1)) {
            if (pair.isEmpty()) {
                continue;
            }
            int equals = pair.indexOf('=');
            if (equals <= 0) {
                throw new IllegalArgumentException(
                        "the setting " + Secrets.quoteValue(pair, FLAGS) + " should be written name=value");
            }
            String name = pair.substring(0, equals);
            if (!seen.add(name)) {
                throw new IllegalArgumentException(
                        "the address gives the setting " + Secrets.quoteName(name, List.of()) + " twice");
            }
            values.put(
                    name,
                    unescape(pair.substring(equals + 1), () -> "the setting " + Secrets.quoteName(name, List.of())));
        }
        return new Address(
                text.substring(0, colon).toLowerCase(Locale.ROOT),
                unescape(location, () -> "the address " + Text.quote(Secrets.redact(text))),
                new Settings(values));
    }

    /**
     * The location, for a scheme whose addresses name a file or a directory.
     *
     * @throws IllegalArgumentException if it starts with user info, as in {@code //user:password@}
     */
    public String path() {
        if (Secrets.hasUserInfo(location)) {
            throw new IllegalArgumentException("the address " + Text.quote(toString()) + " has user info, but " + scheme
                    + ": takes only a path; remove it, or start the path with a single / or with ./");
        }
        return location;
    }

    private static String unescape(String text, Supplier<String> what) {
        if (STRAY_PERCENT.matcher(text).find()) {
            throw new IllegalArgumentException(
                    what.get() + " has a % without two hex digits; write a percent sign as %25");
        }
        return ESCAPES.matcher(text).replaceAll(run -> {
            byte[] bytes = HexFormat.of().withPrefix("%").parseHex(run.group());
            try {
                return Matcher.quoteReplacement(StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(bytes))
                        .toString());
            } catch (CharacterCodingException e) {
                throw new IllegalArgumentException(
                        what.get() + " has escapes that are not UTF-8; write a percent sign as %25", e);
            }
        });
    }

    /** The address without its settings, and with {@code ***} in place of any user info. */
    @Override
    public String toString() {
        String text = scheme + ":" + location.replace("%", "%25").replace("?", "%3F");
        return Secrets.hasUserInfo(location) ? Secrets.redact(text) : text;
    }
}
