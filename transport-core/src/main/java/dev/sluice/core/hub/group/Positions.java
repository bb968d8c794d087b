package dev.sluice.core.hub.group;

import dev.sluice.Gap;
import dev.sluice.SluiceException;
import dev.sluice.core.hub.shared.GapScope;
import dev.sluice.core.wire.GapRecord;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Glob;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of the log's events a group has taken. Members may differ in what they may read, so it keeps a mark for each
 * pattern of their rules: every event that the pattern covers before the mark is taken. So any number of events can wait
 * for a member that may read them, at no cost in memory and without blocking others.
 */
public final class Positions {
    /** The most rules that one group keeps marks for. */
    static final int MAX_RULES = 1024;

    final Map<String, Mark> marks = new LinkedHashMap<>();

    /** The numbers of marks that are forgotten, and of which the store still has a record. */
    final List<Long> forgotten = new ArrayList<>();

    /** Every event before this position is taken or lost. */
    long floor;

    /** Where the last loss of untaken events ended. A subgroup with a mark before that is due a gap. */
    long lostBefore;

    /** How many untaken events are lost that no member with every right has heard of, or -1 if nobody can know. */
    long unreported;

    long lastMark;

    /** No mark is beyond this position. */
    long furthest;

    private final Untaken untaken;
    private final Mark all;

    Positions(long start, int stretchShift) {
        this.floor = start;
        this.untaken = new Untaken(start, stretchShift);
        this.all = markOf(ReadRights.ALL);
    }

    /** A position before which the group needs only the events that it has taken. */
    public long floor() {
        untaken.dropBefore(all.position);
        floor = Math.max(floor, Math.max(all.position, untaken.first()));
        return floor;
    }

    /** Where a subgroup looks for its next event. */
    public long of(Subgroup subgroup) {
        return Math.max(floor(), marked(subgroup));
    }

    /**
     * Whether one of the group's events, or a bridge's gap that concerns it, has been taken.
     *
     * @param patterns those of the group
     */
    public boolean isTaken(long position, byte[] tag, List<Glob> patterns) {
        if (position >= furthest) {
            return false;
        }
        Stream<Glob> passed =
                marks.values().stream().filter(mark -> position < mark.position).map(mark -> mark.rule);
        return GapRecord.isGap(tag[0])
                ? GapScope.of(tag, tag.length).reaches(patterns, passed.toList())
                : passed.anyMatch(rule -> DeadLetters.covers(rule, tag, tag.length));
    }

    /** What one call of {@link #isTaken} costs, in matches of a rule. */
    public int rules() {
        return marks.size();
    }

    /** Records that a subgroup has taken all its events before a position. Any gap that was due must have been taken first. */
    public void advance(Subgroup subgroup, long position) {
        furthest = Math.max(furthest, position);
        for (int i = 0; i < subgroup.marks.size(); i++) {
            Mark mark = subgroup.marks.get(i);
            mark.position = Math.max(mark.position, position);
        }
    }

    /** Where counting goes on. */
    public long counted() {
        return Math.max(untaken.counted(), floor());
    }

    /** Counts an event of the group that is not taken, unless it is counted already. */
    public void count(long position) {
        if (position >= untaken.counted()) {
            untaken.add(position);
        }
    }

    /** Records that all events before a position have been shown to {@link #count}. */
    public void onCounted(long position) {
        untaken.advance(position);
    }

    /** Is told where the log's oldest event is, and returns how many untaken events that has cost, or -1 if it cannot tell. */
    long onOldest(long oldest) {
        if (oldest <= floor()) {
            return 0;
        }
        untaken.dropBefore(floor);
        long lost = untaken.lose(oldest);
        floor = oldest;
        if (lost != 0) {
            lostBefore = oldest;
            unreported = lost < 0 || unreported < 0 ? -1 : unreported + lost;
        }
        return lost;
    }

    /** The gap that a subgroup has not been given yet, if any. Only one that may read everything learns its size. */
    @Nullable
    Gap takeGap(Subgroup subgroup) {
        if (lostBefore == 0 || marked(subgroup) >= lostBefore) {
            return null;
        }
        advance(subgroup, floor);
        untaken.recountIfStale(floor);
        boolean exact = subgroup.rights.isAll() && unreported > 0;
        var gap = new Gap(Gap.Cause.OVERRUN, exact ? OptionalLong.of(unreported) : OptionalLong.empty());
        unreported = subgroup.rights.isAll() ? 0 : unreported;
        return gap;
    }

    void onTaken(long position) {
        untaken.onTaken(position);
    }

    long untaken() {
        untaken.dropBefore(all.position);
        return untaken.total();
    }

    /** The marks for a new subgroup. To make room, those that no subgroup uses and that say nothing any more are forgotten. */
    List<Mark> marksFor(ReadRights rights, Collection<Subgroup> subgroups) {
        if (!hasRoomFor(rights)) {
            Set<Mark> used = subgroups.stream()
                    .flatMap(subgroup -> subgroup.marks.stream())
                    .collect(Collectors.toSet());
            long before = floor();
            for (Mark mark : List.copyOf(marks.values())) {
                if (mark.position <= before && mark.number != all.number && !used.contains(mark)) {
                    marks.remove(mark.rule.toString());
                    if (mark.saved > 0) {
                        forgotten.add(mark.number);
                    }
                }
            }
        }
        if (!hasRoomFor(rights)) {
            throw new SluiceException(
                    SluiceException.Reason.LIMIT,
                    "the group's members may read by more than " + MAX_RULES
                            + " different rules; give them wider rules, or use several groups");
        }
        return rights.rules().stream().map(this::markOf).toList();
    }

    private boolean hasRoomFor(ReadRights rights) {
        long added =
                rights.rules().stream().filter(rule -> !marks.containsKey(rule)).count();
        return marks.size() + added <= MAX_RULES + 1;
    }

    private Mark markOf(String rule) {
        return marks.computeIfAbsent(rule, key -> new Mark(lastMark++, Glob.compile(rule)));
    }

    private long marked(Subgroup subgroup) {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < subgroup.marks.size(); i++) {
            least = Math.min(least, subgroup.marks.get(i).position);
        }
        return Math.max(least, all.position);
    }

    /** How far the events that one rule covers are taken. */
    static final class Mark {
        final long number;
        final Glob rule;
        long position;

        /** The position in the store's record of it, or zero. */
        long saved;

        Mark(long number, Glob rule) {
            this.number = number;
            this.rule = rule;
        }
    }
}
