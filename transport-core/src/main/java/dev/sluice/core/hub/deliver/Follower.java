package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.flow.Lagging;
import java.util.function.Consumer;

/** A subscription or a group, as the index and flow control see it. */
abstract class Follower implements Lagging {
    /** Whether flow control has it among those that need part of the log. */
    boolean tracked;

    /** Which it is, for people. */
    abstract String label();

    /** Takes a matching event from the router. */
    abstract void offer(long start, long end);

    /** Takes several matching events at once, or returns false to be offered each. */
    boolean takeWhole(Streak streak) {
        return false;
    }

    /** Goes on by itself from the event that is being routed. */
    abstract void leaveIndex();

    /** The account to which the index charges the trying of its patterns. */
    abstract PatternIndex.ClientSearch search();

    /** Shows the action the flow control of each client that handles its events. */
    abstract void forEachClient(Consumer<ClientFlow> action);

    /** Finds out whether its lag is real. */
    abstract void probe();

    /** Is told that its hold expired with the log full of what its consumer has published. */
    void onOverfull() {}

    /** Is told, while its bytes are still there, that the log is about to drop everything before a position. */
    void beforeEviction(long tail) {}

    /** Is told that the oldest events are gone for good, and says whether it has lost any that it has not reported itself. */
    boolean afterLoss() {
        return false;
    }
}
