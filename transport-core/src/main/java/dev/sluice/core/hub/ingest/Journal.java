package dev.sluice.core.hub.ingest;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.store.StateKey;
import dev.sluice.core.hub.store.Store;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes appended events count, together with the state that belongs to them. With a store, no subscriber sees an event
 * and no publisher hears of it before it is stored. Without one, both happen at once and no state is kept.
 */
final class Journal {
    /** The value that deletes a key. */
    static final byte[] DELETED = {};

    private static final int TASKS_PER_TURN = 1024;

    private final EventLog log;
    private final @Nullable Store store;
    private final Runnable wakeWriter;
    private final Consumer<SluiceException> onObstacle;
    private final Signal progress;
    private final Map<StateKey, byte[]> changes = new HashMap<>();
    private final ArrayDeque<Runnable> savers = new ArrayDeque<>();
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();
    private long committed;
    private long ticket;

    /** The last argument is told, perhaps more than once, that the store cannot be written. */
    Journal(Loop loop, EventLog log, @Nullable Store store, Runnable wakeWriter, Consumer<SluiceException> onObstacle) {
        this.log = log;
        this.store = store;
        this.wakeWriter = wakeWriter;
        this.onObstacle = onObstacle;
        this.progress = new Signal(loop, this::runWaiters);
        this.committed = log.head();
    }

    /** The state that earlier runs of the hub left. */
    Map<StateKey, byte[]> recovered() {
        return store == null ? Map.of() : store.recovered();
    }

    /** Sets a value with the next commit. */
    void put(StateKey key, byte[] value) {
        if (store != null) {
            changes.put(key, value);
        }
    }

    /** Runs a task once, just before the next commit, so that a value which changes with each event is put only once. */
    void beforeCommit(Runnable saver) {
        if (store != null) {
            savers.add(saver);
        }
    }

    /** Has the events before a position stored, all or none, with the values that were put. */
    void commit(long position) {
        while (!savers.isEmpty()) {
            savers.remove().run();
        }
        if (position == committed && changes.isEmpty()) {
            return;
        }
        committed = position;
        if (store == null) {
            show(position);
        } else {
            ticket = store.submit(position, changes);
            changes.clear();
        }
    }

    /** Runs a task once everything that was committed so far is stored. Tasks run in order. */
    void afterStored(Runnable task) {
        if (store == null || (waiters.isEmpty() && store.storedTicket() >= ticket)) {
            task.run();
        } else {
            waiters.add(new Waiter(ticket, task));
        }
    }

    /** Why nothing can be stored just now, or null. */
    @Nullable
    SluiceException obstacle() {
        return store == null ? null : store.obstacle();
    }

    /** Is told by the store's writing thread that more is stored, or that an obstacle has come or gone. */
    void onStoreProgress() {
        if (store != null) {
            show(store.stored());
            progress.raise();
        }
    }

    private void show(long position) {
        log.publish(position);
        wakeWriter.run();
    }

    private void runWaiters() {
        long stored = store == null ? ticket : store.storedTicket();
        for (int left = TASKS_PER_TURN; !waiters.isEmpty() && waiters.element().ticket <= stored; left--) {
            if (left == 0) {
                progress.raise();
                return;
            }
            waiters.remove().task.run();
        }
        SluiceException obstacle = obstacle();
        if (obstacle != null) {
            onObstacle.accept(obstacle);
        }
    }

    private record Waiter(long ticket, Runnable task) {}
}
