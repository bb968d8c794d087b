package dev.sluice.core.hub.deliver;

import dev.sluice.syntax.Glob;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A piece of literal text that every tag matching some pattern has, by which the index can find that pattern.
 *
 * @param place where in the tag it stands
 */
record IndexKey(Place place, String text) {

    /** Whether a pattern is literal text with at most a star at its end. */
    static boolean isPrefixOnly(Glob pattern) {
        String text = pattern.toString();
        int wildcard = nextWildcard(text, 0);
        return wildcard == text.length() || (wildcard == text.length() - 1 && text.charAt(wildcard) == '*');
    }

    /** A pattern's keys, at least one. Those that tell patterns apart best come first: names mostly stand last in a tag. */
    static List<IndexKey> of(Glob pattern) {
        var prefix = new IndexKey(Place.PREFIX, new String(pattern.prefix(), StandardCharsets.UTF_8));
        if (isPrefixOnly(pattern)) {
            return List.of(prefix);
        }
        String text = pattern.toString();
        var keys = new ArrayList<IndexKey>();
        String run = "";
        for (int start = 0, end; start <= text.length(); start = afterWildcard(text, end)) {
            end = nextWildcard(text, start);
            run = text.substring(start, end);
            String[] parts = run.split("/", -1);
            // A part next to a wildcard may be longer in the tag.
            for (int i = start == 0 ? 0 : 1; i < parts.length - (end == text.length() ? 0 : 1); i++) {
                keys.add(new IndexKey(Place.PART, parts[i]));
            }
        }
        Collections.reverse(keys);
        if (!run.isEmpty()) {
            keys.add(new IndexKey(Place.SUFFIX, run));
        }
        if (keys.isEmpty() || !prefix.text.isEmpty()) {
            keys.add(prefix);
        }
        return keys;
    }

    private static int nextWildcard(String text, int from) {
        int lastBracket = text.lastIndexOf(']');
        for (int at = from; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '*' || c == '?' || (c == '[' && firstInSet(text, at) < lastBracket)) {
                return at;
            }
        }
        return text.length();
    }

    private static int afterWildcard(String text, int at) {
        return text.startsWith("[", at) ? text.indexOf(']', firstInSet(text, at) + 1) + 1 : at + 1;
    }

    /** A set's first character is never its closing bracket. */
    private static int firstInSet(String text, int open) {
        return text.startsWith("!", open + 1) ? open + 2 : open + 1;
    }

    /** Where a key stands in a tag. */
    enum Place {
        PREFIX,
        SUFFIX,
        /** Between two slashes, or a slash and an end of the tag. */
        PART
    }
}
