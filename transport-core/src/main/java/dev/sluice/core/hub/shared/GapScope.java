package dev.sluice.core.hub.shared;

import dev.sluice.client.PatternShape;
import dev.sluice.core.wire.GapRecord;
import dev.sluice.syntax.Glob;
import java.util.List;

/** Says which subscriptions get a bridge's gap: those that could have had one of the missing events. Immutable. */
public final class GapScope {
    private final List<PatternShape> forwarded;
    private final List<PatternShape> publishable;

    private GapScope(GapRecord gap) {
        this.forwarded = gap.patterns().stream().map(PatternShape::of).toList();
        this.publishable = gap.rules().stream().map(PatternShape::of).toList();
    }

    /** The scope of the gap whose tag is in the first bytes of the array. */
    public static GapScope of(byte[] tag, int length) {
        return new GapScope(GapRecord.read(tag, length));
    }

    /** Whether one of a client's patterns overlaps what the bridge forwards, and what it may publish and the client may read. */
    public boolean reaches(List<Glob> patterns, Access access) {
        return reaches(patterns, access.isUnrestricted() ? List.of(Glob.compile("*")) : access.receiveRules());
    }

    /** The same for a client that may read what these rules cover. */
    public boolean reaches(List<Glob> patterns, List<Glob> rules) {
        List<PatternShape> readable = shapes(rules);
        for (PatternShape pattern : shapes(patterns)) {
            List<PatternShape> missing = overlapping(forwarded, pattern);
            List<PatternShape> allowed = missing.isEmpty() ? List.of() : overlapping(publishable, pattern);
            if (!allowed.isEmpty()
                    && overlapping(readable, pattern).stream()
                            .anyMatch(rule -> missing.stream().anyMatch(rule::overlaps)
                                    && allowed.stream().anyMatch(rule::overlaps))) {
                return true;
            }
        }
        return false;
    }

    private static List<PatternShape> overlapping(List<PatternShape> shapes, PatternShape pattern) {
        return shapes.stream().filter(pattern::overlaps).toList();
    }

    private static List<PatternShape> shapes(List<Glob> globs) {
        return globs.stream().map(glob -> PatternShape.of(glob.toString())).toList();
    }
}
