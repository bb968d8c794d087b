package dev.sluice.syntax;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Words the parts of an address or a setting for a message. A password can be typed into any of them, so text is shown
 * only if it has the shape of what belongs there, and is otherwise described by its length. An exception that uses this
 * class must not carry a cause that repeats the text.
 */
public final class Secrets {
    private static final String MASK = "***";
    private static final int TOO_SHORT_FOR_A_SECRET = 4;
    private static final int MAX_SLIPS = 2;
    private static final int MAX_NAME = 32;
    private static final int MAX_PATH = 1024;

    private static final Pattern QUANTITY = Pattern.compile(
            "(?i)[-+ ]?[0-9][0-9.,_]{0,24} ?([kmgt]i?)?(b|bytes?|[mnu]?s|(milli)?sec(ond)?s?|min(ute)?s?|h|hours?|d|days?)? ?");
    private static final Pattern TIME = Pattern.compile("[0-9]{1,4}[-/:.][-/:.+0-9TZ ]{1,30}");
    private static final Pattern PLAIN_WORDS = Pattern.compile("[a-z]{1,12}([-_.A-Z][a-z]{1,12}){0,3}");
    private static final Pattern FILE = Pattern.compile("[.~]{0,2}/[^=+\\p{Cc}]*|[^=\\p{Cc}]*\\.[A-Za-z][a-z0-9]{1,3}");
    private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:(?=/)|[a-z]{1,5}:(?![^/]*@)|");
    private static final Pattern HOSTS =
            Pattern.compile("(?:,?(?:\\[[\\w:.%-]*]|[\\w.*-]*)(?::-?[0-9]{1,6}(?=[,/?]|$))?){1,16}/?");
    private static final Pattern AT_IN_A_NAME = Pattern.compile("(?:^|&)[^=&@]*+@");
    private static final Pattern USER_INFO = Pattern.compile("(?s)(//)?[^/:]*+:.*@|//[^/]*@");

    private Secrets() {}

    /** A wrong value in quotes if it is very short, a quantity, a time, or a slip away from one of the expected words. */
    public static String quoteValue(String value, Collection<String> expected) {
        boolean harmless = value.length() <= TOO_SHORT_FOR_A_SECRET
                || QUANTITY.matcher(value).matches()
                || TIME.matcher(value).matches()
                || expected.stream().anyMatch(word -> isSlip(value, word));
        return harmless ? Text.quote(value) : hidden(value);
    }

    /** A wrong name in quotes if it is made of plain words, or if {@link #quoteValue} would show it. */
    public static String quoteName(String name, Collection<String> expected) {
        return name.length() <= MAX_NAME && PLAIN_WORDS.matcher(name).matches()
                ? Text.quote(name)
                : quoteValue(name, expected);
    }

    /** A file's name in quotes if it starts like a path or ends in an extension, as a pasted key does not. */
    public static String quotePath(String path) {
        return path.isEmpty()
                        || (path.length() <= MAX_PATH && FILE.matcher(path).matches())
                ? Text.quote(path)
                : hidden(path);
    }

    /**
     * An address, well-formed or not, without its settings and with {@code ***} in place of user info and of whatever
     * else is neither host, port nor path. The result is not yet escaped or quoted.
     */
    public static String redact(String address) {
        int query = address.indexOf('?');
        String head = query < 0 ? address : address.substring(0, query);
        Matcher start = SCHEME.matcher(head);
        String scheme = start.lookingAt() ? start.group() : "";
        String location = head.substring(scheme.length());
        boolean network = location.startsWith("//") && !location.startsWith("///");
        int colon = location.indexOf(':');
        boolean password = colon >= 0 && location.indexOf('@', colon) >= 0;
        if (!network && !password && (!scheme.isEmpty() || location.matches("(?s)[./~].*"))) {
            int value = location.indexOf('=');
            return scheme + (value < 0 ? location : location.substring(0, value + 1) + MASK);
        }
        String prefix = scheme + (network ? "//" : "");
        // A question mark in a password makes the rest of it look like a setting's name.
        if (query >= 0 && AT_IN_A_NAME.matcher(address.substring(query + 1)).find()) {
            return prefix + MASK;
        }
        int at = location.lastIndexOf('@');
        String hosts = location.substring(at >= 0 ? at + 1 : network ? 2 : 0);
        Matcher known = HOSTS.matcher(hosts);
        int end = known.lookingAt() ? known.end() : 0;
        String rest = end == hosts.length() ? "" : hosts.charAt(end) == ':' ? ":" + MASK : MASK;
        String shown = hosts.substring(0, end);
        // With no scheme, user or port around it, a word could be anything.
        boolean lone = prefix.isEmpty() && at < 0 && !shown.matches(".*:.*|localhost|[0-9]+(\\.[0-9]+){3}");
        return lone ? MASK : prefix + (at >= 0 ? MASK + "@" : "") + shown + rest;
    }

    static boolean hasUserInfo(String location) {
        return USER_INFO.matcher(location).lookingAt();
    }

    private static String hidden(String text) {
        return "(" + text.length() + " characters, not shown)";
    }

    /** Whether at most two letters must be added, dropped or changed to get the word, whatever their case. */
    private static boolean isSlip(String typed, String word) {
        return isWithin(MAX_SLIPS, typed.toLowerCase(Locale.ROOT), word.toLowerCase(Locale.ROOT));
    }

    private static boolean isWithin(int edits, String one, String other) {
        if (one.isEmpty() || other.isEmpty() || Math.abs(one.length() - other.length()) > edits) {
            return Math.max(one.length(), other.length()) <= edits;
        }
        if (one.charAt(0) == other.charAt(0)) {
            return isWithin(edits, one.substring(1), other.substring(1));
        }
        return edits > 0
                && (isWithin(edits - 1, one.substring(1), other)
                        || isWithin(edits - 1, one, other.substring(1))
                        || isWithin(edits - 1, one.substring(1), other.substring(1)));
    }
}
