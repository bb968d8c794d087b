package dev.sluice.syntax;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A pattern with the meaning of Python's {@code fnmatchcase}. It covers the whole tag. {@code *} is any text and
 * {@code ?} any one code point, slashes included; {@code [a-c]} and {@code [!a-c]} are sets; an unclosed {@code [} is
 * literal; there are no escapes. Matching takes at most the product of the two lengths. Immutable.
 */
public final class Glob {
    private static final int STAR = -1;
    private static final int ANY = -2;
    private static final int FIRST_SET = -3;

    private final String pattern;
    private final byte[] prefix;

    /** What follows the prefix: code points, {@link #STAR}, {@link #ANY}, or sets counted down from the first. */
    private final int[] steps;

    private final List<CharSet> sets = new ArrayList<>(0);

    private Glob(String pattern) {
        this.pattern = pattern;
        int[] points = pattern.codePoints().toArray();
        int[] parsed = new int[points.length];
        int count = 0;
        for (int i = 0; i < points.length; i++) {
            int close = points[i] == '[' ? closingBracket(points, i) : -1;
            if (close >= 0) {
                parsed[count++] = FIRST_SET - sets.size();
                sets.add(new CharSet(Arrays.copyOfRange(points, i + 1, close)));
                i = close;
            } else if (points[i] != '*') {
                parsed[count++] = points[i] == '?' ? ANY : points[i];
            } else if (count == 0 || parsed[count - 1] != STAR) {
                parsed[count++] = STAR;
            }
        }
        int literals = 0;
        while (literals < count && parsed[literals] >= 0) {
            literals++;
        }
        prefix = new String(parsed, 0, literals).getBytes(StandardCharsets.UTF_8);
        steps = Arrays.copyOfRange(parsed, literals, count);
    }

    /** Compiles a pattern. Every text is one. */
    public static Glob compile(String pattern) {
        return new Glob(pattern);
    }

    /** The pattern that matches this text and nothing else. */
    public static String quote(String literal) {
        return literal.replaceAll("[*?\\[]", "[$0]");
    }

    /** The bytes of UTF-8 that every matching tag starts with, for building an index. */
    public byte[] prefix() {
        return prefix.clone();
    }

    /** Whether it matches only one tag, which is then its prefix. */
    public boolean isLiteral() {
        return steps.length == 0;
    }

    /** Whether the whole tag matches. */
    public boolean matches(String tag) {
        byte[] utf8 = tag.getBytes(StandardCharsets.UTF_8);
        return matches(utf8, utf8.length);
    }

    /** Whether the tag in the first {@code length} bytes matches. They must be valid UTF-8. Allocates nothing. */
    public boolean matches(byte[] utf8, int length) {
        if (length < prefix.length || !Arrays.equals(prefix, 0, prefix.length, utf8, 0, prefix.length)) {
            return false;
        }
        int at = prefix.length;
        int step = 0;
        int afterStar = -1;
        int starEnd = 0;
        // Only the latest star is ever widened: what an earlier one could take, this one can take too.
        while (at < length) {
            if (step < steps.length && steps[step] == STAR) {
                afterStar = ++step;
                starEnd = at;
                if (step == steps.length) {
                    return true;
                }
            } else if (step < steps.length && accepts(steps[step], utf8, at)) {
                step++;
                at += width(utf8[at]);
            } else if (afterStar >= 0) {
                starEnd += width(utf8[starEnd]);
                at = starEnd;
                step = afterStar;
            } else {
                return false;
            }
        }
        return step == steps.length || (step == steps.length - 1 && steps[step] == STAR);
    }

    /** The pattern as it was written. */
    @Override
    public String toString() {
        return pattern;
    }

    private boolean accepts(int step, byte[] utf8, int at) {
        int point = utf8[at];
        if (point < 0) {
            int width = width(utf8[at]);
            point &= 0x7F >> width;
            for (int i = 1; i < width; i++) {
                point = point << 6 | (utf8[at + i] & 0x3F);
            }
        }
        return step >= 0
                ? step == point
                : step == ANY || sets.get(FIRST_SET - step).contains(point);
    }

    private static int width(byte lead) {
        return lead >= 0 ? 1 : Integer.numberOfLeadingZeros(~lead << 24);
    }

    private static int closingBracket(int[] points, int open) {
        int first = open + 1 < points.length && points[open + 1] == '!' ? open + 2 : open + 1;
        for (int i = first + 1; i < points.length; i++) {
            if (points[i] == ']') {
                return i;
            }
        }
        return -1;
    }

    /** What stands between a pair of brackets. */
    private static final class CharSet {
        private final int[] body;

        CharSet(int[] body) {
            this.body = body;
        }

        boolean contains(int point) {
            boolean negated = body[0] == '!';
            for (int i = negated ? 1 : 0; i < body.length; i++) {
                int low = body[i];
                if (i + 2 < body.length && body[i + 1] == '-') {
                    i += 2;
                }
                if (point >= low && point <= body[i]) {
                    return !negated;
                }
            }
            return negated;
        }
    }
}
