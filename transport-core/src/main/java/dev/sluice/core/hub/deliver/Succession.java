package dev.sluice.core.hub.deliver;

import dev.sluice.Sender;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.syntax.Glob;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the subscription whose place another takes. A consumer that crashed comes back as a new client, and its old
 * subscription would otherwise stop the bus for its whole hold.
 *
 * <p>A successor has the same identity, name and patterns, and a hold that is no shorter. All holds of over a minute count
 * as equally long.
 */
final class Succession {
    private static final Pattern DEFAULT_NAME = Pattern.compile("pid-[0-9]+");

    private final Map<Kind, Family> families = new HashMap<>();
    private final Map<HubSubscription, Family> members = new HashMap<>();
    private long opened;

    /** How many subscriptions that hold have been opened. */
    long opened() {
        return opened;
    }

    void add(HubSubscription subscription) {
        if (!subscription.hold().length().isZero()) {
            Family family = join(subscription);
            family.newest = subscription;
            family.newestAt = ++opened;
        }
    }

    /** Takes back one that was removed so that its hold could change. That makes it nobody's successor. */
    void refile(HubSubscription subscription) {
        if (!subscription.hold().length().isZero()) {
            Family family = join(subscription);
            if (!subscription.owner().isConnected()) {
                addDisconnected(family, subscription);
            }
        }
    }

    void remove(HubSubscription subscription) {
        removeDisconnected(subscription);
        Family family = members.remove(subscription);
        if (family != null) {
            family.newest = family.newest == subscription ? null : family.newest;
            if (--family.size == 0) {
                families.remove(family.kind);
            }
        }
    }

    /** The disconnected subscription that a new one replaces, if there is any. */
    Optional<HubSubscription> predecessorOf(HubSubscription fresh) {
        Family family = members.get(fresh);
        return Optional.ofNullable(
                        family == null || family.disconnected == null
                                ? null
                                : family.disconnected.floorEntry(rank(fresh)))
                .map(oldestFirst -> oldestFirst.getValue().iterator().next());
    }

    /** Is told that a subscription has lost its connection, and returns the successor that came before the hub noticed. */
    Optional<HubSubscription> onDisconnected(HubSubscription old) {
        Family family = members.get(old);
        if (family == null) {
            return Optional.empty();
        }
        addDisconnected(family, old);
        return earlySuccessorOf(old);
    }

    /**
     * Is told that a client's subscriptions have their connection back. One may be a successor that came early, and had no
     * connection itself when the hub noticed its predecessor's death.
     *
     * @return each such predecessor, with its successor
     */
    Map<HubSubscription, HubSubscription> onReconnected(Collection<HubSubscription> subscriptions) {
        subscriptions.forEach(this::removeDisconnected);
        Map<HubSubscription, HubSubscription> successors = new LinkedHashMap<>();
        for (HubSubscription subscription : subscriptions) {
            predecessorOf(subscription)
                    .filter(old -> earlySuccessorOf(old).orElse(null) == subscription)
                    .ifPresent(old -> successors.put(old, subscription));
        }
        return successors;
    }

    /**
     * The connected successor that was opened while the hub took the other for alive. Only a chosen name shows that it is
     * no mere sibling. With a short hold, where waiting costs little, it must also have come since the hub last heard
     * from the other.
     */
    private Optional<HubSubscription> earlySuccessorOf(HubSubscription old) {
        return Optional.ofNullable(members.get(old))
                .filter(family -> family.kind.chosenName)
                .filter(family -> rank(old) == Long.MAX_VALUE || family.newestAt > old.owner().heardAt)
                .map(family -> family.newest)
                .filter(newest -> newest.owner().isConnected() && rank(newest) >= rank(old));
    }

    private void removeDisconnected(HubSubscription subscription) {
        Family family = members.get(subscription);
        if (family != null && family.disconnected != null) {
            family.disconnected.computeIfPresent(
                    rank(subscription), (rank, same) -> same.remove(subscription) && same.isEmpty() ? null : same);
        }
    }

    private Family join(HubSubscription subscription) {
        Family family = families.computeIfAbsent(Kind.of(subscription), Family::new);
        members.put(subscription, family);
        family.size++;
        return family;
    }

    private static void addDisconnected(Family family, HubSubscription old) {
        family.disconnected = family.disconnected != null ? family.disconnected : new TreeMap<>();
        family.disconnected
                .computeIfAbsent(rank(old), rank -> new LinkedHashSet<>())
                .add(old);
    }

    private static long rank(HubSubscription subscription) {
        Duration hold = subscription.hold().length();
        return hold.compareTo(Subscriber.MIN_GRACE) > 0 ? Long.MAX_VALUE : hold.toMillis();
    }

    /** The subscriptions of one kind. */
    private static final class Family {
        private final Kind kind;
        private int size;
        private @Nullable HubSubscription newest;
        private long newestAt;

        /** By the rank of their holds, and within that oldest first. */
        private @Nullable NavigableMap<Long, Set<HubSubscription>> disconnected;

        Family(Kind kind) {
            this.kind = kind;
        }
    }

    /** Default names change with the process. On a Unix socket, where a cut means a death, they all count as one. */
    private record Kind(String who, String name, boolean chosenName, List<String> patterns) {
        static Kind of(HubSubscription subscription) {
            ClientIdentity client = subscription.owner().identity();
            Sender sender = client.sender();
            boolean chosen = !DEFAULT_NAME.matcher(sender.claimedName()).matches();
            return new Kind(
                    client.key().who(),
                    !chosen && sender.proof() == Sender.Proof.OS_USER ? "" : sender.claimedName(),
                    chosen,
                    subscription.filter().patterns().stream()
                            .map(Glob::toString)
                            .toList());
        }
    }
}
