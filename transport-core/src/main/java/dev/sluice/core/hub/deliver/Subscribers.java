package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.flow.Hold;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.syntax.Glob;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every client that has, or lately had, a pub connection, and what their subscriptions may cost together. */
final class Subscribers {
    private static final int SUBSCRIPTION_BYTES = 512;
    private static final int PATTERN_BYTES = 160;
    private static final int BYTES_PER_CHAR = 6;

    private final HubContext hub;
    private final Parts parts;
    private final RateLimitedLog notices;
    private final Map<ClientIdentity.Key, Subscriber> byClient = new LinkedHashMap<>();

    /** Those without a connection, in the order in which they lost it. */
    private final Set<Subscriber> disconnected = new LinkedHashSet<>();

    private final Succession succession = new Succession();
    private @Nullable WriteComposer composer;
    private long used;
    private long rulesApplied;
    private boolean applyingRules;
    private boolean draining;

    Subscribers(HubContext hub, Parts parts, RateLimitedLog notices) {
        this.hub = hub;
        this.parts = parts;
        this.notices = notices;
    }

    /** Gives the client's subscriptions to a new connection, and closes any older one. */
    Subscriber attach(ClientIdentity client, SubscriberConnection connection) {
        Subscriber older = byClient.get(client.key());
        if (older != null) {
            older.disconnect(Refusals.replaced());
        }
        Subscriber subscriber = byClient.computeIfAbsent(
                client.key(),
                key -> new Subscriber(parts, this, client, hub.rules().accessOf(client.sender())));
        subscriber.attach(client, connection);
        if (disconnected.remove(subscriber)) {
            succession.onReconnected(subscriber.subscriptions()).forEach(this::replace);
        }
        onHeard(subscriber);
        return subscriber;
    }

    /** Is told that bytes have come from a client. */
    void onHeard(Subscriber subscriber) {
        subscriber.heardAt = succession.opened();
    }

    /** Keeps a disconnected client's subscriptions, except those whose successors are here already. */
    void onDisconnected(Subscriber subscriber) {
        disconnected.add(subscriber);
        for (HubSubscription subscription : List.copyOf(subscriber.subscriptions())) {
            succession.onDisconnected(subscription).ifPresent(successor -> replace(subscription, successor));
        }
    }

    /** Forgets a client, and ends these, its subscriptions. */
    void remove(Subscriber subscriber, List<HubSubscription> subscriptions) {
        byClient.remove(subscriber.identity().key(), subscriber);
        disconnected.remove(subscriber);
        close(subscriptions);
    }

    List<Subscriber> all() {
        return List.copyOf(byClient.values());
    }

    /**
     * Charges a new subscription to the hub's budget, or throws. Disconnected clients give way to it, oldest first.
     *
     * @param fresh false if it only goes on with one that its client had before
     */
    void register(HubSubscription subscription, boolean fresh) {
        long budget = hub.config().subscriptionBudget();
        while (used + cost(subscription) > budget && !disconnected.isEmpty()) {
            Subscriber oldest = disconnected.iterator().next();
            notices.warn("Ending the subscriptions of " + oldest.label()
                    + ", which is disconnected, since a connected client needs their memory");
            oldest.leave();
        }
        if (used + cost(subscription) > budget) {
            throw Refusals.subscriptionsFull(budget);
        }
        used += cost(subscription);
        succession.add(subscription);
        if (fresh) {
            succession.predecessorOf(subscription).ifPresent(old -> replace(old, subscription));
        }
    }

    /** Ends subscriptions. They stop holding at once, and leave the index over the next passes. */
    void close(List<HubSubscription> subscriptions) {
        for (HubSubscription subscription : subscriptions) {
            used -= cost(subscription);
            subscription.close();
            succession.remove(subscription);
        }
        parts.scheduler().forEach(subscriptions, Subscribers::release, () -> {});
    }

    /** Puts a subscription's hold under a new cap. Succession files it by its length, so it is filed anew. */
    void capHold(HubSubscription subscription, Duration cap) {
        Hold hold = subscription.hold();
        if (!hold.lengthUnder(cap).equals(hold.length())) {
            succession.remove(subscription);
            hold.setCap(cap);
            succession.refile(subscription);
            parts.scheduler().wake();
        }
    }

    Access refresh(Access access) {
        return hub.rules().refresh(access);
    }

    /** Starts applying rules that have changed to every client, and says whether the present ones are applied. */
    boolean applyRules() {
        long version = hub.rules().version();
        if (version != rulesApplied && !applyingRules) {
            applyingRules = true;
            parts.scheduler().forEach(all(), this::applyRules, () -> {
                applyingRules = false;
                rulesApplied = version;
            });
        }
        return version == rulesApplied;
    }

    /** Composes each write. It is made on first use, since its buffer belongs to the loop's thread. */
    WriteComposer composer() {
        WriteComposer made = composer != null
                ? composer
                : new WriteComposer(parts.log(), parts.loop().scratch());
        composer = made;
        return made;
    }

    /** Is told that the log's last event has been routed. */
    void drain() {
        draining = true;
        byClient.values().forEach(Subscriber::askForTurn);
    }

    boolean isDraining() {
        return draining;
    }

    List<Delivering.Undelivered> undelivered() {
        return byClient.values().stream()
                .map(subscriber -> new Delivering.Undelivered(
                        subscriber.label(),
                        subscriber.subscriptions().stream()
                                .mapToLong(HubSubscription::unconfirmed)
                                .sum()))
                .filter(client -> client.events() > 0)
                .sorted(Comparator.comparingLong(Delivering.Undelivered::events).reversed())
                .toList();
    }

    private void applyRules(Subscriber subscriber, Slice slice) {
        slice.spend(Scheduler.STEP_COST * (10L + subscriber.subscriptions().size()));
        subscriber.access();
    }

    private void replace(HubSubscription old, HubSubscription successor) {
        notices.info("The " + old.label() + " was disconnected, and "
                + successor.owner().label() + " has taken its place");
        old.owner().remove(old.id());
    }

    private static void release(HubSubscription subscription, Slice slice) {
        slice.spend((long) PATTERN_BYTES * subscription.filter().patterns().size());
        subscription.release();
    }

    private static long cost(HubSubscription subscription) {
        return cost(subscription.filter().patterns());
    }

    /** About how much heap a subscription or a group with these patterns takes. */
    static long cost(List<Glob> patterns) {
        long cost = SUBSCRIPTION_BYTES;
        for (Glob pattern : patterns) {
            cost += PATTERN_BYTES + (long) BYTES_PER_CHAR * pattern.toString().length();
        }
        return cost;
    }
}
