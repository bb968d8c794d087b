package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.group.GroupRecords;
import dev.sluice.core.hub.store.StateKey;
import dev.sluice.core.hub.store.Store;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;

/** Keeps the groups in the store. While one save is on its way to the disk, the changes for the next gather. */
final class GroupSaver {
    private final Store store;
    private final Map<Group, GroupRecords> records = new HashMap<>();
    private final Set<Group> changed = new LinkedHashSet<>();

    /** The tickets of the groups whose creation may not be stored yet. */
    private final Map<Group, Long> created = new HashMap<>();

    private final PriorityQueue<Waiter> waiters = new PriorityQueue<>(Comparator.comparingLong(Waiter::ticket));
    private long lastTicket;

    GroupSaver(Store store) {
        this.store = store;
    }

    /** Takes a group that is new or recovered, and saves it at once, before its positions can name other events. */
    void add(Group group, GroupRecords groupRecords) {
        records.put(group, groupRecords);
        Map<StateKey, byte[]> changes = new LinkedHashMap<>();
        groupRecords.save(changes);
        submit(changes);
        created.put(group, lastTicket);
    }

    /** Runs a task once a crash could not undo the group's creation. */
    void whenStored(Group group, Runnable task) {
        after(created.getOrDefault(group, 0L), task);
    }

    /** Deletes a group's records, and runs a task once that is stored. */
    void delete(Group group, Runnable then) {
        Map<StateKey, byte[]> changes = new LinkedHashMap<>();
        Objects.requireNonNull(records.remove(group)).delete(changes);
        changed.remove(group);
        created.remove(group);
        submit(changes);
        after(lastTicket, then);
    }

    void onChanged(Group group) {
        changed.add(group);
    }

    /** Saves what has changed, unless it is patient and the last save is not stored yet. */
    void save(boolean patient) {
        long stored = store.storedTicket();
        while (!waiters.isEmpty() && waiters.element().ticket <= stored) {
            waiters.remove().task.run();
        }
        if (!changed.isEmpty() && (!patient || lastTicket <= stored)) {
            Map<StateKey, byte[]> changes = new LinkedHashMap<>();
            changed.forEach(group -> Objects.requireNonNull(records.get(group)).save(changes));
            changed.clear();
            submit(changes);
        }
    }

    private void submit(Map<StateKey, byte[]> changes) {
        if (!changes.isEmpty()) {
            lastTicket = store.submit(changes);
        }
    }

    private void after(long ticket, Runnable task) {
        if (ticket <= store.storedTicket()) {
            task.run();
        } else {
            waiters.add(new Waiter(ticket, task));
        }
    }

    private record Waiter(long ticket, Runnable task) {}
}
