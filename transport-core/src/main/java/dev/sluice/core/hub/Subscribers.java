package dev.sluice.core.hub;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every client that has, or lately had, a pub connection, and what their feeds may cost. It belongs to the writer loop. */
final class Subscribers {
    private static final int FEED_BYTES = 512;
    private static final int PATTERN_BYTES = 160;
    private static final int BYTES_PER_CHAR = 6;
    private static final int MAX_UNREAD_STATUSES = 8;

    private final Router router;
    private final HubConfig config;
    private final Map<Visitor.Key, Subscriber> byClient = new LinkedHashMap<>();
    private final Set<PubConnection> unreadStatuses = new LinkedHashSet<>();
    private final Succession succession = new Succession();
    private long used;

    Subscribers(Router router, HubConfig config) {
        this.router = router;
        this.config = config;
    }

    /** Gives the client's feeds to a new connection, and closes any older one. */
    Subscriber attach(Visitor visitor, PubConnection connection) {
        Subscriber older = byClient.get(visitor.key());
        if (older != null) {
            older.fence();
        }
        Subscriber subscriber = byClient.computeIfAbsent(visitor.key(), key -> new Subscriber(router, visitor));
        subscriber.attach(visitor, connection);
        return subscriber;
    }

    void remove(Subscriber subscriber) {
        byClient.remove(subscriber.visitor().key());
    }

    List<Subscriber> all() {
        return List.copyOf(byClient.values());
    }

    void refreshCursors() {
        byClient.values().forEach(Subscriber::refreshCursors);
        router.wake();
    }

    /** Indexes a feed, or throws if the hub has no room for it. */
    void register(Feed feed) {
        if (used + cost(feed) > config.subscriptionBudget()) {
            throw Refusals.subscriptionsFull(config.subscriptionBudget());
        }
        used += cost(feed);
        router.index.add(feed);
        succession.add(feed);
    }

    void unregister(Feed feed) {
        used -= cost(feed);
        feed.closed = true;
        succession.remove(feed);
        router.index.remove(feed);
        router.wake();
    }

    /** Ends the cut-off feed whose place a new one takes, if there is any. */
    void replacePredecessor(Feed fresh) {
        succession.predecessorOf(fresh).ifPresent(old -> replace(old, fresh));
    }

    /** Ends a feed that was just cut off, if another has taken its place already. */
    void yieldToSuccessor(Feed cutOff) {
        succession.successorOf(cutOff).ifPresent(successor -> replace(cutOff, successor));
    }

    private void replace(Feed old, Feed successor) {
        router.pacer.onReplaced(old, successor);
        old.owner.yieldFeed(old.id);
    }

    /** A status can be large, so only a few may wait for their readers. */
    void onStatusUnread(PubConnection connection) {
        unreadStatuses.add(connection);
        if (unreadStatuses.size() > MAX_UNREAD_STATUSES) {
            unreadStatuses.iterator().next().sayBye(Refusals.unreadStatus(), 0);
        }
    }

    void onStatusRead(PubConnection connection) {
        unreadStatuses.remove(connection);
    }

    private static long cost(Feed feed) {
        return FEED_BYTES
                + feed.patterns.stream()
                        .mapToLong(pattern -> PATTERN_BYTES
                                + (long) BYTES_PER_CHAR * pattern.toString().length())
                        .sum();
    }
}
