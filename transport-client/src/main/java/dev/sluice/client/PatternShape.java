package dev.sluice.client;

import dev.sluice.syntax.Glob;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pattern, taken apart to be compared with other patterns rather than with tags. Immutable. */
public final class PatternShape {
    private static final Pattern PART = Pattern.compile("(?s)\\[!?+.[^\\]]*+\\]|.");
    private static final int STAR = -1;
    private static final int ANY = -2;
    private static final int SET = -3;

    /** For each place a code point, {@link #STAR}, {@link #ANY} or {@link #SET}. */
    private final int[] places;

    private final @Nullable Glob[] sets;
    private final boolean hasStar;

    private PatternShape(List<String> parts) {
        places = parts.stream().mapToInt(PatternShape::placeOf).toArray();
        hasStar = parts.contains("*");
        sets = IntStream.range(0, places.length)
                .mapToObj(i -> places[i] == SET ? Glob.compile(parts.get(i)) : null)
                .toArray(Glob[]::new);
    }

    /** Takes a pattern apart. */
    public static PatternShape of(String pattern) {
        return new PatternShape(
                PART.matcher(pattern).results().map(MatchResult::group).toList());
    }

    /**
     * These patterns if they fit a number of bytes, counting one more for each. Otherwise it is one pattern that fits, and
     * matches whatever any of them does.
     */
    public static List<String> widenedToFit(List<String> patterns, int maxBytes) {
        if (patterns.stream().mapToInt(pattern -> utf8Length(pattern) + 1).sum() <= maxBytes) {
            return patterns;
        }
        List<int[]> all = patterns.stream().map(pattern -> of(pattern).places).toList();
        int[] first = all.get(0);
        var common = new StringBuilder();
        int room = maxBytes - 2;
        for (int i = 0; i < first.length && first[i] >= 0 && agree(all, i); i++) {
            String next = Glob.quote(Character.toString(first[i]));
            room -= utf8Length(next);
            if (room < 0) {
                break;
            }
            common.append(next);
        }
        return List.of(common + "*");
    }

    /** Whether some tag matches both patterns. Two sets in one place count as having a character in common. */
    public boolean overlaps(PatternShape other) {
        if (!hasStar || !other.hasStar) {
            return hasStar ? covers(other) : other.covers(this);
        }
        // Whatever stands between one pattern's stars fits into a star of the other, so only their ends can conflict.
        return endsAgree(other, 0, 0, 1) && endsAgree(other, places.length - 1, other.places.length - 1, -1);
    }

    private boolean endsAgree(PatternShape other, int from, int otherFrom, int direction) {
        for (int i = from, j = otherFrom;
                places[i] != STAR && other.places[j] != STAR;
                i += direction, j += direction) {
            if (!fits(i, other, j)) {
                return false;
            }
        }
        return true;
    }

    /** Matches a pattern that has no star as if it were a tag. */
    private boolean covers(PatternShape fixed) {
        int place = 0;
        int afterStar = -1;
        int starEnd = 0;
        for (int at = 0; at < fixed.places.length; ) {
            if (place < places.length && places[place] == STAR) {
                afterStar = ++place;
                starEnd = at;
            } else if (place < places.length && fits(place, fixed, at)) {
                place++;
                at++;
            } else if (afterStar >= 0) {
                at = ++starEnd;
                place = afterStar;
            } else {
                return false;
            }
        }
        return IntStream.range(place, places.length).allMatch(i -> places[i] == STAR);
    }

    private boolean fits(int place, PatternShape other, int otherPlace) {
        int theirs = other.places[otherPlace];
        if (theirs < 0) {
            return places[place] < 0 || other.fits(otherPlace, this, place);
        }
        Glob set = sets[place];
        return set == null ? places[place] == ANY || places[place] == theirs : set.matches(Character.toString(theirs));
    }

    private static int placeOf(String part) {
        if (part.length() > 2) {
            return SET;
        }
        return part.equals("*") ? STAR : part.equals("?") ? ANY : part.codePointAt(0);
    }

    private static boolean agree(List<int[]> all, int place) {
        return all.stream().allMatch(places -> place < places.length && places[place] == all.get(0)[place]);
    }

    private static int utf8Length(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
