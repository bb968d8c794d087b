package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.group.Positions;
import org.jspecify.annotations.Nullable;

/** Counts a group's events for its backlog and its gaps. It is told of them by the index, or else looks for them itself. */
final class GroupCounter {
    private final Follower group;
    private final Positions positions;
    private final Router router;
    private final TagFilter filter;
    private final GroupScan scan;
    private final RecentOffers offers;
    private PatternIndex.@Nullable Entry entry;

    GroupCounter(
            Follower group, Positions positions, Router router, TagFilter filter, GroupScan scan, RecentOffers offers) {
        this.group = group;
        this.positions = positions;
        this.router = router;
        this.filter = filter;
        this.scan = scan;
        this.offers = offers;
    }

    /** Records that whatever the index has not offered so far is not the group's. */
    void sync() {
        if (entry != null) {
            positions.onCounted(router.routed());
        }
    }

    /** Counts for one slice, if it is behind the router, and says whether it could go on at once. */
    boolean catchUp(Slice slice) {
        long routed = router.routed();
        if (positions.counted() < routed) {
            leaveIndex();
        }
        while (positions.counted() < routed) {
            GroupScan.Found found = scan.next(positions.counted(), routed, slice);
            slice.spend((long) Long.BYTES * positions.rules());
            if (found != null
                    && found.bytes() != null
                    && !positions.isTaken(found.start(), found.tag(), filter.patterns())) {
                positions.count(found.start());
            }
            positions.onCounted(scan.position());
            if (scan.position() < routed && (found == null || slice.isSpent())) {
                return found != null || !scan.isReading();
            }
        }
        if (entry == null) {
            slice.spend((long) Scheduler.STEP_COST * filter.patterns().size());
            entry = router.add(group, filter);
            offers.start(routed);
        }
        return false;
    }

    void leaveIndex() {
        if (entry != null) {
            entry.remove();
            entry = null;
            offers.stop();
        }
    }
}
