package dev.sluice.core.hub.deliver;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Counts the events of subscriptions that are not in the index: replays, and those whose patterns cost too much to try
 * on each event as it comes. Clients take turns, so one client's subscriptions slow only each other.
 */
final class CatchUp {
    private final Map<Subscriber, Set<HubSubscription>> byClient = new LinkedHashMap<>();
    private final Slice slice = new Slice();

    void add(HubSubscription subscription) {
        byClient.computeIfAbsent(subscription.owner(), owner -> new LinkedHashSet<>())
                .add(subscription);
    }

    boolean hasWork() {
        return !byClient.isEmpty();
    }

    /** Counts for one slice. */
    void count() {
        slice.renew();
        while (!byClient.isEmpty() && !slice.isSpent()) {
            Subscriber client = byClient.keySet().iterator().next();
            Set<HubSubscription> own = Objects.requireNonNull(byClient.remove(client));
            HubSubscription subscription = own.iterator().next();
            own.remove(subscription);
            slice.spend(Scheduler.STEP_COST);
            if (subscription.catchUp(slice)) {
                own.add(subscription);
            }
            if (!own.isEmpty()) {
                byClient.put(client, own);
            }
        }
    }
}
