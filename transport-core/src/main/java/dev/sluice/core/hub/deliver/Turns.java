package dev.sluice.core.hub.deliver;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A queue in which clients take turns, so that one client's subscriptions slow only each other. */
final class Turns {
    private final Map<Subscriber, Set<HubSubscription>> byClient = new LinkedHashMap<>();

    /** Queues a subscription, unless it is queued already. */
    void add(HubSubscription subscription) {
        byClient.computeIfAbsent(subscription.owner(), owner -> new LinkedHashSet<>())
                .add(subscription);
    }

    boolean isEmpty() {
        return byClient.isEmpty();
    }

    /** Takes the next one. The queue must not be empty. */
    HubSubscription remove() {
        Subscriber client = byClient.keySet().iterator().next();
        Set<HubSubscription> own = Objects.requireNonNull(byClient.remove(client));
        HubSubscription subscription = own.iterator().next();
        own.remove(subscription);
        if (!own.isEmpty()) {
            byClient.put(client, own);
        }
        return subscription;
    }
}
