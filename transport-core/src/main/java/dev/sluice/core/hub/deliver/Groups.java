package dev.sluice.core.hub.deliver;

import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.hub.group.Definition;
import dev.sluice.core.hub.group.GroupRecords;
import dev.sluice.core.hub.group.Ledger;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.IngestProxy;
import dev.sluice.core.hub.store.Store;
import dev.sluice.core.wire.GroupFrames;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All of a hub's groups: makes and deletes them, lets members in, and gives them turns in each pass. */
final class Groups {
    private static final int MAX_GROUPS = 1024;

    /** The heap that the groups share for what they know of events that are in flight or wait for another attempt. */
    private static final long WEIGHT_BUDGET = 32 << 20;

    /** The heap for their patterns and members. It is not the subscriptions', since a group outlasts the client that made it. */
    private static final long HEAP_BUDGET = 16 << 20;

    /** No new group may take this part of that heap, so that those which exist can still be joined. */
    private static final long MEMBER_RESERVE = HEAP_BUDGET / 2;

    /** With a store, a group counts its backlog in about this many stretches. */
    private static final int STRETCHES = 256;

    private final HubContext hub;
    private final Parts parts;
    private final @Nullable Store store;
    private final @Nullable GroupSaver saver;
    private final Starts starts;
    private final RateLimitedLog notices;
    private final RetainedLog log;
    private final DeadLetterWriter deadLetters;
    private final int stretchShift;
    private final Map<String, Group> byName = new LinkedHashMap<>();
    private final Set<Group> due = new LinkedHashSet<>();
    private final Slice dealing = new Slice();
    private final Slice counting = new Slice();
    private boolean draining;

    Groups(HubContext hub, Parts parts, IngestProxy ingest, RateLimitedLog notices) {
        this.hub = hub;
        this.parts = parts;
        this.store = hub.store();
        this.saver = store == null ? null : new GroupSaver(store);
        this.starts = new Starts(hub.epoch(), parts);
        this.notices = notices;
        this.log = new RetainedLog(parts, store, notices);
        this.deadLetters = new DeadLetterWriter(parts, log, ingest, notices);
        // The ring drops whole blocks, so without a store each loss ends where a stretch does and has a known size.
        long stretch = Math.max(
                parts.log().capacity() / 64, store == null ? 0 : store.status().size() / STRETCHES);
        this.stretchShift = Long.numberOfTrailingZeros(Long.highestOneBit(stretch));
        if (store != null) {
            GroupRecords.recover(store.recovered(), parts.log().head(), stretchShift)
                    .forEach(records -> add(records.definition(), records.ledger(), records));
        }
    }

    /** Throws unless the rules let a client join the group with this name. */
    static void requireRight(Access access, String name) {
        if (!access.mayJoin(name)) {
            throw access.denied("join the group " + Text.quote(name));
        }
    }

    /** Adds a member for a client that has this many already, and makes its group if need be. It throws to refuse. */
    GroupMember join(GroupFrames.Join request, ClientMembers client, int memberships) {
        Requests.Subscribe terms = request.subscribe();
        String name = request.membership().group();
        Access access = client.subscriber().access();
        requireRight(access, name);
        List<Glob> patterns = terms.patterns().stream().map(Glob::compile).toList();
        if (patterns.stream().noneMatch(access::maySubscribe)) {
            throw SubscribeRequests.denial(access, patterns);
        }
        if (memberships >= hub.config().maxSubscriptions()) {
            throw Wire.tooManySubscriptions(hub.config().maxSubscriptions());
        }
        Group group = byName.get(name);
        if (terms.start() == Requests.Start.RESUME
                && remembers(terms.cursor().epoch())
                && (group == null || group.definition.id() != terms.count())) {
            throw deletion(name);
        }
        requireHeap(Group.MEMBER_BYTES + (group != null ? 0 : Subscribers.cost(patterns) + MEMBER_RESERVE));
        group = group != null ? group : create(request);
        group.definition.requireSame(terms.patterns(), request.membership().isOrdered());
        return group.add(request, client, access, hub.config().maxHold());
    }

    /** Runs a task once a restart would not forget a group, which without a store is at once. */
    void whenStored(Group group, Runnable task) {
        if (saver == null) {
            task.run();
        } else {
            saver.whenStored(group, task);
        }
    }

    /** Deletes a group on a client's word, and then says whether there was one. */
    void delete(String name, String client, Consumer<Boolean> then) {
        Group group = byName.remove(name);
        if (group != null) {
            due.remove(group);
            group.delete(deletion(name));
            notices.info("The " + group.label() + " was deleted by " + client);
        }
        if (group == null || saver == null) {
            then.accept(group != null);
        } else {
            saver.delete(group, () -> then.accept(true));
        }
    }

    List<Group> all() {
        return List.copyOf(byName.values());
    }

    void enqueue(Group group) {
        if (due.add(group)) {
            wakeLoop();
        }
    }

    void wakeLoop() {
        parts.scheduler().wake();
    }

    boolean hasWork() {
        return !due.isEmpty();
    }

    /** Serves the groups that have asked, in turn, for one slice. */
    void serve() {
        dealing.renew();
        counting.renew();
        for (int turns = due.size(); turns > 0 && !dealing.isSpent() && !counting.isSpent(); turns--) {
            Group group = due.iterator().next();
            due.remove(group);
            dealing.spend(Scheduler.STEP_COST);
            if (group.serve(dealing, counting)) {
                due.add(group);
            }
            onServed(group);
        }
        if (saver != null) {
            saver.save(!draining);
        }
    }

    /** Moves the stored positions past events that do not match, so that retention seems to overrun no idle group. */
    void refresh() {
        if (saver != null) {
            byName.values().forEach(Group::wake);
        }
    }

    /** Is told that the log's last event has been routed. From now on each change is saved at once. */
    void drain() {
        draining = true;
        if (saver != null) {
            byName.values().forEach(group -> {
                group.serve(dealing, counting);
                saver.onChanged(group);
            });
            saver.save(false);
        }
    }

    /** False once the hub is closing with a store, since the next run will deal the rest. */
    boolean isDealing() {
        return !draining || saver == null;
    }

    /** One group's share of the heap. */
    long maxWeight() {
        return WEIGHT_BUDGET / Math.max(1, byName.size());
    }

    void warn(String line) {
        notices.warn(line);
    }

    private void onServed(Group group) {
        if (group.ledger.nextDead() != null) {
            deadLetters.add(group);
        }
        if (saver != null) {
            saver.onChanged(group);
        }
        if (draining) {
            group.nudgeClients();
        }
    }

    /** Whether the hub has all the groups that it had in the run with this epoch, but for deleted ones. */
    private boolean remembers(long epoch) {
        return epoch == hub.epoch() || parts.history().endOf(epoch) >= 0;
    }

    private void requireHeap(long bytes) {
        if (byName.values().stream().mapToLong(Group::heapBytes).sum() + bytes > HEAP_BUDGET) {
            throw new SluiceException(
                    Reason.LIMIT,
                    "the groups' patterns and members have used up their memory; use fewer of them, or have an admin"
                            + " delete groups");
        }
    }

    private Group create(GroupFrames.Join request) {
        if (byName.size() >= MAX_GROUPS) {
            throw new SluiceException(
                    Reason.LIMIT,
                    "too many groups: the hub's limit is " + MAX_GROUPS
                            + "; have an admin delete those that are not used");
        }
        SluiceException obstacle = store == null ? null : store.obstacle();
        if (obstacle != null) {
            throw obstacle;
        }
        Requests.Subscribe terms = request.subscribe();
        Membership membership = request.membership();
        // A member that returns to a hub without its group reports the gap itself.
        Replies.Subscribed start = terms.start() == Requests.Start.RESUME
                ? new Replies.Subscribed(terms.id(), log.oldest(), null)
                : starts.place(terms);
        var ledger = new Ledger(start.position(), membership.isOrdered(), stretchShift);
        if (start.gap() != null) {
            ledger.addGap(new Gap(start.gap(), OptionalLong.empty()));
        }
        long id = 1 + parts.loop().jitter(Long.MAX_VALUE >>> 1);
        var definition = new Definition(id, membership.group(), terms.patterns(), membership.isOrdered());
        return add(definition, ledger, saver == null ? null : new GroupRecords(definition, ledger));
    }

    private Group add(Definition definition, Ledger ledger, @Nullable GroupRecords records) {
        var group = new Group(this, parts, log, definition, ledger);
        byName.put(definition.name(), group);
        if (saver != null && records != null) {
            saver.add(group, records);
        }
        due.add(group);
        return group;
    }

    private static SluiceException deletion(String name) {
        return new SluiceException(
                Reason.CLOSED, "the group " + Text.quote(name) + " was deleted; join it anew to make another");
    }
}
