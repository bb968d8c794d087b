package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.store.Store;
import org.jspecify.annotations.Nullable;

/** How far back subscriptions can read: as far as the log in memory reaches, or the store behind it. */
final class History {
    private final EventLog log;
    private final @Nullable Store store;
    private long oldest;

    History(EventLog log, @Nullable Store store) {
        this.log = log;
        this.store = store;
        this.oldest = actualOldest();
    }

    boolean hasStore() {
        return store != null;
    }

    /** The position of the oldest event, as subscriptions were last told. The store may have deleted more since. */
    long oldest() {
        return oldest;
    }

    /** Whether events have been dropped since the last {@link #refresh}. */
    boolean isStale() {
        return actualOldest() != oldest;
    }

    /** Takes note of what has been dropped, and says whether anything was. Every subscription must then be told. */
    boolean refresh() {
        long before = oldest;
        oldest = actualOldest();
        return oldest != before;
    }

    /** Where an earlier run of the hub ended, or -1 if nothing of that run is known. */
    long endOf(long epoch) {
        return store == null ? -1 : store.endOf(epoch);
    }

    /** About how many bytes of the log the store holds when it is full, or zero while it holds less than the memory. */
    long storeReach() {
        return store == null || store.oldest() > log.tail() ? 0 : store.reach();
    }

    /** Keeps the store from deleting events from a position on, if subscriptions count on it for them. */
    void keepFrom(long position) {
        if (store != null) {
            boolean needed = position < log.tail() || storeReach() > log.capacity();
            store.keepFrom(needed ? position : Long.MAX_VALUE);
        }
    }

    private long actualOldest() {
        return store == null ? log.tail() : Math.min(log.tail(), store.oldest());
    }
}
