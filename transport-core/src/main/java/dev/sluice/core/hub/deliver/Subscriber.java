package dev.sluice.core.hub.deliver;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.io.Alarm;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One client's subscriptions. They outlast a cut, still counting and still holding, until the client returns or its time
 * is up.
 */
final class Subscriber {
    /** How long a disconnected client's subscriptions are kept, unless one has a longer hold. */
    static final Duration MIN_GRACE = Duration.ofMinutes(1);

    private static final int WRITES_PER_TURN = 4;
    private static final int SUBSCRIPTION_COST = 64;

    private final Scheduler scheduler;
    private final Subscribers registry;
    private final ClientFlow flow;
    private final PatternIndex.ClientSearch search;
    private final Map<Integer, HubSubscription> subscriptions = new LinkedHashMap<>();

    /** Those that the client has not renewed on its present connection. */
    private final Set<HubSubscription> unresumed = new LinkedHashSet<>();

    private final ArrayDeque<HubSubscription> ready = new ArrayDeque<>();
    private final Alarm expiry;
    private ClientIdentity identity;
    private Access access;
    private @Nullable SubscriberConnection connection;
    private boolean queued;

    /** How many subscriptions the hub had opened when it last heard from this client. */
    long heardAt;

    Subscriber(Parts parts, Subscribers registry, ClientIdentity identity, Access access) {
        this.scheduler = parts.scheduler();
        this.registry = registry;
        this.identity = identity;
        this.access = access;
        this.search = new PatternIndex.ClientSearch(access);
        this.flow = new ClientFlow(identity.key(), parts.pacing());
        this.expiry = new Alarm(parts.loop(), this::leave);
    }

    ClientIdentity identity() {
        return identity;
    }

    /** Who it is, for people. */
    String label() {
        return identity.label();
    }

    ClientFlow flow() {
        return flow;
    }

    PatternIndex.ClientSearch search() {
        return search;
    }

    Collection<HubSubscription> subscriptions() {
        return subscriptions.values();
    }

    boolean isConnected() {
        return connection != null;
    }

    /** What the present rules allow it. If they have changed, this applies them to its subscriptions first. */
    Access access() {
        Access before = access;
        access = registry.refresh(before);
        if (access != before && !access.receivesSameAs(before)) {
            search.setAccess(access);
            subscriptions.values().forEach(subscription -> subscription.setAccess(access));
        }
        if (!access.longestHold().equals(before.longestHold())) {
            subscriptions.values().forEach(subscription -> registry.capHold(subscription, access.longestHold()));
        }
        if (access != before && connection != null) {
            connection.members.setAccess(access);
        }
        return access;
    }

    /** Closes its connection, if it has one. */
    void disconnect(SluiceException reason) {
        if (connection != null) {
            connection.sayBye(reason);
        }
    }

    void attach(ClientIdentity newIdentity, SubscriberConnection newConnection) {
        identity = newIdentity;
        connection = newConnection;
        flow.attach(newConnection, newIdentity);
        expiry.cancel();
    }

    void detach(boolean forGood) {
        connection = null;
        flow.detach();
        ready.forEach(subscription -> subscription.queued = false);
        ready.clear();
        if (forGood || subscriptions.isEmpty()) {
            leave();
            return;
        }
        unresumed.addAll(subscriptions.values());
        Duration grace = subscriptions.values().stream()
                .map(subscription -> subscription.hold().length())
                .reduce(MIN_GRACE, BinaryOperator.maxBy(Comparator.naturalOrder()));
        expiry.ensure(grace.toNanos());
        registry.onDisconnected(this);
    }

    /** Ends all its subscriptions. It must have no connection. */
    void leave() {
        expiry.cancel();
        registry.remove(this, List.copyOf(subscriptions.values()));
        subscriptions.clear();
        unresumed.clear();
    }

    @Nullable
    HubSubscription subscription(int id) {
        return subscriptions.get(id);
    }

    /** The subscription with this id, if it is sending on the present connection. */
    @Nullable
    HubSubscription attached(int id) {
        HubSubscription subscription = subscriptions.get(id);
        return subscription == null || unresumed.contains(subscription) ? null : subscription;
    }

    /** Takes a subscription that is new, or renewed on the present connection. */
    void add(HubSubscription subscription) {
        subscriptions.put(subscription.id(), subscription);
        unresumed.remove(subscription);
        enqueue(subscription);
    }

    /** Ends a subscription, if there is one with this id. A disconnected client is forgotten with its last. */
    void remove(int id) {
        HubSubscription subscription = subscriptions.remove(id);
        if (subscription != null) {
            unresumed.remove(subscription);
            registry.close(List.of(subscription));
        }
        if (connection == null && subscriptions.isEmpty()) {
            leave();
        }
    }

    /** Ends the subscriptions that the client closed while it was disconnected. */
    void dropUnresumed() {
        unresumed.forEach(subscription -> subscriptions.remove(subscription.id()));
        registry.close(List.copyOf(unresumed));
        unresumed.clear();
    }

    /** A gap of unknown size can only be told in answer to a subscribe, so the client is made to send one. */
    void onOvertaken(HubSubscription subscription, SluiceException reason) {
        if (!unresumed.contains(subscription)) {
            scheduler.start(slice -> {
                if (subscription.isOvertaken() && attached(subscription.id()) == subscription) {
                    disconnect(reason);
                }
                return false;
            });
        }
    }

    void refreshCursors(Slice slice) {
        slice.spend((long) SUBSCRIPTION_COST * subscriptions.size());
        subscriptions.values().forEach(HubSubscription::refreshCursor);
    }

    /** Gives a subscription a turn in the next pass. */
    void enqueue(HubSubscription subscription) {
        if (!subscription.queued && connection != null && (unresumed.isEmpty() || !unresumed.contains(subscription))) {
            subscription.queued = true;
            ready.add(subscription);
            askForTurn();
        }
    }

    /** How many bytes may be read from the store for it now. A client that does not read its socket gets none. */
    int roomForReplay() {
        return connection == null || connection.backlog() >= 2 * connection.allowance() ? 0 : connection.allowance();
    }

    /** Writes at once, outside its turn. */
    void writeNow(Consumer<WriteComposer> content) {
        if (connection != null) {
            WriteComposer out = registry.composer();
            out.begin(connection.allowance());
            content.accept(out);
            connection.write(out);
        }
    }

    void askForTurn() {
        if (!queued) {
            queued = true;
            scheduler.enqueue(this);
        }
    }

    /** Writes while the socket takes it, the subscriptions in turn. A socket that is full asks again when it has drained. */
    void write(Slice slice) {
        SubscriberConnection target = connection;
        if (target != null) {
            access();
        }
        queued = false;
        if (target == null) {
            return;
        }
        WriteComposer out = registry.composer();
        target.members.write(out, slice);
        for (int i = 0;
                i < WRITES_PER_TURN && !ready.isEmpty() && target.isWritable() && (i == 0 || !slice.isSpent());
                i++) {
            out.begin(target.allowance());
            int turns = ready.size() + WRITES_PER_TURN;
            do {
                HubSubscription subscription = ready.remove();
                slice.spend(SUBSCRIPTION_COST);
                subscription.queued = subscription.write(out, slice);
                if (subscription.queued) {
                    ready.add(subscription);
                }
            } while (--turns > 0 && !ready.isEmpty() && out.hasRoom() && !slice.isSpent());
            slice.spend(target.write(out) / Long.BYTES);
        }
        if (!ready.isEmpty()) {
            if (target.isWritable()) {
                askForTurn();
            }
        } else if (registry.isDraining()
                && !target.members.hasWorkLeft()
                && subscriptions.values().stream().noneMatch(HubSubscription::hasUnsent)) {
            target.finishDraining();
        }
    }
}
