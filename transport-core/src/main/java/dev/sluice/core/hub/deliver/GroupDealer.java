package dev.sluice.core.hub.deliver;

import dev.sluice.Gap;
import dev.sluice.core.hub.group.Item;
import dev.sluice.core.hub.group.Ledger;
import dev.sluice.core.hub.group.Positions;
import dev.sluice.core.hub.group.Subgroup;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands a group's events to its members: each to the one with the fewest in flight, among those that may read it. */
final class GroupDealer {
    private static final int EVENT_COST = 400;
    private static final int MEMBER_COST = 8;

    private final Ledger ledger;
    private final List<GroupMember> members;
    private final RetainedLog log;
    private final Function<TagFilter, GroupScan> newScan;
    private final Map<Subgroup, GroupScan> scans = new HashMap<>();

    /** The subgroups for which this round has found nothing more. */
    private final Set<Subgroup> exhausted = new HashSet<>();

    GroupDealer(Ledger ledger, List<GroupMember> members, RetainedLog log, Function<TagFilter, GroupScan> newScan) {
        this.ledger = ledger;
        this.members = members;
        this.log = log;
        this.newScan = newScan;
    }

    /**
     * Deals the events before a position for one slice.
     *
     * @param maxWeight with this much memory in events that are not complete, it takes no new one
     */
    void deal(long stop, long maxWeight, long now, Slice slice) {
        exhausted.clear();
        for (GroupMember member; !slice.isSpent() && (member = nextMember(slice)) != null; ) {
            slice.spend(EVENT_COST);
            Item item = ledger.retry(member.state, now);
            if (item != null) {
                member.send(item, new EventBytes(log, item.key(), item.size()));
            } else if (ledger.weight() >= maxWeight || !offerNew(member, stop, now, slice)) {
                exhausted.add(member.state.subgroup());
            }
        }
    }

    /** Is told that members have left, or have new rules. */
    void forgetEmptySubgroups() {
        scans.keySet().removeIf(Subgroup::isEmpty);
    }

    private @Nullable GroupMember nextMember(Slice slice) {
        slice.spend((long) MEMBER_COST * members.size());
        GroupMember best = null;
        for (GroupMember member : members) {
            if ((best == null || member.state.precedes(best.state))
                    && !exhausted.contains(member.state.subgroup())
                    && member.hasRoom()) {
                best = member;
            }
        }
        return best;
    }

    /** Says whether it has found anything, even if that was not for the member. */
    private boolean offerNew(GroupMember member, long stop, long now, Slice slice) {
        Positions positions = ledger.positions();
        Subgroup subgroup = member.state.subgroup();
        if (positions.of(subgroup) == Long.MAX_VALUE) {
            return false;
        }
        GroupScan scan = scans.computeIfAbsent(subgroup, key -> newScan.apply(member.filter));
        GroupScan.Found found = scan.next(positions.of(subgroup), stop, slice);
        if (found != null) {
            slice.spend((long) Long.BYTES * positions.rules());
            EventBytes bytes = found.bytes();
            if (bytes == null) {
                ledger.addGap(new Gap(Gap.Cause.UNREADABLE, OptionalLong.empty()));
            } else if (!positions.isTaken(found.start(), found.tag(), member.filter.patterns())) {
                int size = (int) (found.end() - found.start());
                member.send(ledger.take(member.state, found.start(), size, found.tag(), now), bytes);
            }
        }
        positions.advance(subgroup, scan.position());
        return found != null;
    }
}
