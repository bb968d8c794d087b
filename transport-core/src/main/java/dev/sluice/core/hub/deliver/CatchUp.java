package dev.sluice.core.hub.deliver;

/**
 * Counts the events of subscriptions that are not in the index: replays, and those whose patterns cost too much to try
 * on each event as it comes.
 */
final class CatchUp {
    private final Turns turns = new Turns();
    private final Slice slice = new Slice();

    void add(HubSubscription subscription) {
        turns.add(subscription);
    }

    boolean hasWork() {
        return !turns.isEmpty();
    }

    /** Counts for one slice. */
    void count() {
        slice.renew();
        while (!turns.isEmpty() && !slice.isSpent()) {
            HubSubscription subscription = turns.remove();
            slice.spend(Scheduler.STEP_COST);
            if (subscription.catchUp(slice)) {
                turns.add(subscription);
            }
        }
    }
}
