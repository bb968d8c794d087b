package dev.sluice.core.hub.group;

import java.util.List;
import java.util.TreeMap;

/** The present members of a group that may read the same tags. They go through the log together, and apart from other subgroups. */
public final class Subgroup {
    final ReadRights rights;
    final List<Positions.Mark> marks;

    /** The items that it may read and that are due for another attempt, oldest first. */
    final TreeMap<Long, Item> ready = new TreeMap<>();

    int members;

    Subgroup(ReadRights rights, List<Positions.Mark> marks) {
        this.rights = rights;
        this.marks = marks;
    }

    /** Whether an event or a gap is due to go to one of its members again. */
    public boolean hasReady() {
        return !ready.isEmpty();
    }

    boolean mayRead(Item item) {
        return item.tag.length == 0 || rights.tags().test(item.tag);
    }

    /** Whether its last member has left it. */
    public boolean isEmpty() {
        return members == 0;
    }
}
