package dev.sluice.core.hub.group;

import dev.sluice.Membership;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** One member's place in a group: its terms, and what it owes answers for. */
public final class MemberState {
    final Membership terms;
    final Map<Long, Item> inFlight = new LinkedHashMap<>();

    /** What was taken from it for lack of an answer, with each item's failures then. It gets nothing until it has answered. */
    final Map<Long, Integer> overdue = new HashMap<>();

    Subgroup subgroup;
    long bytes;
    boolean stopping;

    /** When its handler began the present event, as far as the hub can tell. */
    long busySince;

    /** The number of the last assignment that it got, so that idle members take turns. */
    long lastTurn;

    private final long window;

    MemberState(Membership terms, long window, Subgroup subgroup) {
        this.terms = terms;
        this.window = window;
        this.subgroup = subgroup;
    }

    /** Its subgroup, which changes with the rules. */
    public Subgroup subgroup() {
        return subgroup;
    }

    /** How many events and gaps it has in flight. */
    public int inFlight() {
        return inFlight.size();
    }

    /** Whether it has run out of time for an event, and has not answered since. */
    public boolean isStuck() {
        return !overdue.isEmpty();
    }

    /** How long it may take for one event. */
    public Duration ackTimeout() {
        return terms.ackTimeout();
    }

    /** Gives it nothing more, since it is about to leave. */
    public void stop() {
        stopping = true;
    }

    /** Whether it should get the next event before the other. */
    public boolean precedes(MemberState other) {
        return inFlight() != other.inFlight() ? inFlight() < other.inFlight() : lastTurn < other.lastTurn;
    }

    boolean hasRoom() {
        if (stopping || isStuck()) {
            return false;
        }
        return inFlight.isEmpty()
                || (inFlight.size() < terms.maxInFlight()
                        && bytes < window
                        && !inFlight.values().iterator().next().suspect);
    }

    long deadline() {
        return busySince + terms.ackTimeout().toNanos();
    }
}
