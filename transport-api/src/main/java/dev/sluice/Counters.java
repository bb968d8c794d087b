package dev.sluice;

import java.util.List;

/**
 * What one {@link Bus} has counted since it was made. Each event that it has queued is in exactly one of the first four
 * counts. An event whose {@code publish} threw was never queued, and is in none.
 *
 * @param queued events that have no outcome yet, whether or not they have been sent
 * @param accepted events that the hub has accepted
 * @param refused events that the hub is known not to have: it refused them, or the bus closed before sending them
 * @param unknown events that were sent, and of which nobody can say whether the hub accepted them
 * @param reconnects how often the bus has connected again after losing its connection
 * @param gaps the losses that its subscriptions have been told of, including subscriptions that are closed by now
 * @param lost the events in those gaps whose size is known
 * @param subscriptions its open subscriptions, oldest first
 */
public record Counters(
        long queued,
        long accepted,
        long refused,
        long unknown,
        long reconnects,
        long gaps,
        long lost,
        List<OfSubscription> subscriptions) {

    /**
     * One subscription's counts.
     *
     * @param patterns its patterns
     * @param backlog events that have reached the bus and are not handled yet; those that wait in the hub's log show only
     *     in the {@link Status}
     * @param gaps the losses that it has been told of, of which several in a row may reach its handler as one {@link Gap}
     * @param lost the events in those gaps whose size is known
     */
    public record OfSubscription(List<String> patterns, long backlog, long gaps, long lost) {}
}
