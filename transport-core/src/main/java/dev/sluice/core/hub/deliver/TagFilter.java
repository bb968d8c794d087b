package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.LogReader;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.GapScope;
import dev.sluice.core.wire.GapRecord;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Glob;
import java.util.List;
import java.util.stream.Stream;

/** Says which tags one subscription gets: those that its client may read and that match one of its patterns. Immutable. */
final class TagFilter {
    private static final int LEAST_COST = 8;
    private static final int LOAD_COST = 16;

    /** Real tags seldom make a pattern go back and try again, so this many of its characters count as one comparison. */
    private static final int CHARS_PER_UNIT = 8;

    /** Comparing patterns with a bridge's gap takes them apart, which costs this much for each of their characters. */
    private static final int GAP_COST_PER_CHAR = 64;

    private final List<Glob> patterns;
    private final Access access;
    private final int weight;

    TagFilter(List<Glob> patterns, Access access) {
        this.patterns = patterns;
        this.access = access;
        this.weight = patterns.stream().mapToInt(TagFilter::weightOf).sum();
    }

    /** What trying a pattern costs for each byte of a tag. Comparing a prefix costs nothing to speak of. */
    static int weightOf(Glob pattern) {
        return IndexKey.isPrefixOnly(pattern) ? 0 : 1 + pattern.toString().length() / CHARS_PER_UNIT;
    }

    /** What trying one pattern of this weight on a tag costs. */
    static long cost(int weight, LogReader event) {
        return LEAST_COST + (long) weight * event.tagLength();
    }

    List<Glob> patterns() {
        return patterns;
    }

    Access access() {
        return access;
    }

    /** The rules come first, so that a tag which the client may not read costs none of its patterns. */
    boolean accepts(LogReader event, Slice slice) {
        slice.spend((long) LEAST_COST * (1 + access.receiveRules().size()));
        if (!mayReceive(access, event.tag(), event.tagLength())) {
            return false;
        }
        slice.spend(costOfPatterns(event));
        return anyPatternMatches(event);
    }

    /** The same for the tag in the first bytes of an array. Any thread may call. */
    boolean accepts(byte[] tag, int length) {
        return mayReceive(access, tag, length) && anyPatternMatches(tag, length);
    }

    /** Shows the visitor the accepted events between two positions, at least the first event, and returns how far it has got. */
    long scan(LogReader event, long from, long stop, Slice slice, Visitor visitor) {
        long at = from;
        long tagVersion = -1;
        boolean accepted = false;
        while (at < stop && (at == from || !slice.isSpent())) {
            long end = event.load(at);
            slice.spend(LOAD_COST);
            accepted = event.tagVersion() == tagVersion ? accepted : accepts(event, slice);
            tagVersion = event.tagVersion();
            if (accepted && !visitor.take(at, end)) {
                break;
            }
            at = end;
        }
        return at;
    }

    /** For a bridge's gap the rules are applied together with the patterns. */
    static boolean mayReceive(Access access, byte[] tag, int length) {
        return GapRecord.isGap(tag[0]) || access.mayReceive(tag, length);
    }

    long costOfPatterns(LogReader event) {
        if (GapRecord.isGap(event.tag()[0])) {
            long chars = Stream.concat(patterns.stream(), access.receiveRules().stream())
                    .mapToLong(pattern -> pattern.toString().length())
                    .sum();
            return GAP_COST_PER_CHAR * (chars + event.tagLength()) + chars * event.tagLength();
        }
        return (long) LEAST_COST * patterns.size() + (long) weight * event.tagLength();
    }

    boolean anyPatternMatches(LogReader event) {
        return anyPatternMatches(event.tag(), event.tagLength());
    }

    private boolean anyPatternMatches(byte[] tag, int length) {
        if (GapRecord.isGap(tag[0])) {
            return GapScope.of(tag, length).reaches(patterns, access);
        }
        for (int i = 0; i < patterns.size(); i++) {
            if (DeadLetters.selects(patterns.get(i), tag, length)) {
                return true;
            }
        }
        return false;
    }

    /** Takes the events that a scan finds. */
    @FunctionalInterface
    interface Visitor {
        /** Takes the event between two positions, or returns false to stop the scan before it. */
        boolean take(long start, long end);
    }
}
