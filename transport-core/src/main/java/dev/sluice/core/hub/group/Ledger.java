package dev.sluice.core.hub.group;

import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.core.hub.group.Item.State;
import dev.sluice.core.wire.GapRecord;
import dev.sluice.core.wire.GroupFrames.Outcome;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One group's books: who has which event, how often each has failed, and when it is due again. Times are in nanoseconds. */
public final class Ledger {
    final Positions positions;
    final TreeMap<Long, Item> items = new TreeMap<>();

    /** The items that differ from the store's records of them, or null if there is no store. */
    @Nullable
    Set<Item> changed;

    long redeliveries;
    long deadLetters;
    long lost;

    private final boolean ordered;
    private final Map<List<String>, Subgroup> subgroups = new LinkedHashMap<>();
    private final PriorityQueue<Item> backingOff = new PriorityQueue<>((a, b) -> Long.signum(a.dueNanos - b.dueNanos));
    private final ArrayDeque<Item> dead = new ArrayDeque<>();

    /** The keys of the items that are in flight, backing off, or dead and not copied yet. */
    private final TreeSet<Long> underway = new TreeSet<>();

    private long weight;
    private long turns;
    private int inFlight;

    /**
     * Makes the books of a new group.
     *
     * @param stretchShift a loss has a known size if it ends at a multiple of 2 to this power
     */
    public Ledger(long start, boolean ordered, int stretchShift) {
        this.positions = new Positions(start, stretchShift);
        this.ordered = ordered;
    }

    /** Which events it has taken. */
    public Positions positions() {
        return positions;
    }

    /** Adds a member that may have this many bytes in flight, and one event more. It throws if a limit forbids that. */
    public MemberState join(Membership terms, long window, ReadRights rights) {
        return new MemberState(terms, window, enter(rights));
    }

    /** Moves a member whose rules have changed. It throws if a limit forbids that. */
    public void setRights(MemberState member, ReadRights rights) {
        Subgroup before = member.subgroup;
        member.subgroup = enter(rights);
        exit(before);
    }

    /** Takes back all that a member has. That costs each event an attempt, unless the cause is null: a graceful leave. */
    public void leave(MemberState member, @Nullable String cause, long now) {
        takeBack(member, cause, now);
        exit(member.subgroup);
    }

    /** Whether a member may be given something now: {@link #retry} if that has anything, and otherwise a new event. */
    public boolean hasRoom(MemberState member) {
        if (!member.hasRoom()) {
            return false;
        }
        if (ordered) {
            return inFlight == 0 && dead.isEmpty() && backingOff.stream().noneMatch(member.subgroup::mayRead);
        }
        Map.Entry<Long, Item> next = member.subgroup.ready.firstEntry();
        return next == null || !next.getValue().suspect || member.inFlight.isEmpty();
    }

    /** Gives a member with room a gap, or the oldest item that is due and that it may read, if there is one. */
    public @Nullable Item retry(MemberState member, long now) {
        TreeMap<Long, Item> ready = member.subgroup.ready;
        // While a gap waits, further losses add up for the next.
        Gap gap = ready.isEmpty() || ready.firstKey() >= 0 ? positions.takeGap(member.subgroup) : null;
        if (gap != null) {
            addGap(gap);
        }
        if (ready.isEmpty()) {
            return null;
        }
        Item item = ready.firstEntry().getValue();
        unlist(item);
        redeliveries += item.failures > 0 && item.isEvent() ? 1 : 0;
        return assign(member, item, now);
    }

    /** About how many bytes of heap its items take. */
    public long weight() {
        return weight;
    }

    /** Gives a member with room the next event of its subgroup. */
    public Item take(MemberState member, long position, int size, byte[] tag, long now) {
        var item = new Item(position, size, tag);
        item.gap = GapRecord.isGap(tag[0]) ? GapRecord.toGap(tag, 0) : null;
        positions.onTaken(position);
        positions.advance(member.subgroup, position + size);
        add(item);
        return assign(member, item, now);
    }

    /** Is told that a member has been sent all of an item. Only from then on can it cost an attempt. */
    public void onSent(Item item) {
        item.sent = true;
    }

    /** Takes back an item that its member has not been sent. */
    public void withdraw(MemberState member, Item item) {
        land(member, item);
        makeReady(item);
    }

    /** Takes a member's answer. */
    public void answer(MemberState member, long key, Outcome outcome, String error, long now) {
        Item item = member.inFlight.get(key);
        if (item == null || !item.sent) {
            answerLate(member, key, outcome);
            return;
        }
        land(member, item);
        member.busySince = now;
        switch (outcome) {
            case HANDLED -> complete(item);
            case RETURNED -> makeReady(item);
            case FAILED -> fail(item, member, error, false, now);
        }
    }

    /** Takes back all that a member has, since it has run out of time. */
    public void expire(MemberState member, String cause, long now) {
        member.inFlight.values().stream()
                .filter(item -> item.sent)
                .forEach(item -> member.overdue.put(item.key, item.failures + 1));
        takeBack(member, cause, now);
    }

    /** How long a member has left to answer, or the largest number if it owes nothing. */
    public long nanosLeft(MemberState member, long now) {
        return member.inFlight.isEmpty() ? Long.MAX_VALUE : member.deadline() - now;
    }

    /** Ends the back-offs that are over, and returns the time until the next is, or the largest number. */
    public long endBackoffs(long now) {
        while (!backingOff.isEmpty() && backingOff.element().dueNanos - now <= 0) {
            makeReady(backingOff.remove());
        }
        return backingOff.isEmpty() ? Long.MAX_VALUE : backingOff.element().dueNanos - now;
    }

    /** Is told where the log's oldest event is, before anyone looks for events, and says whether that has cost any. */
    public boolean onOldest(long oldest) {
        long events = positions.onOldest(oldest);
        lost += Math.max(0, events);
        return events != 0;
    }

    /** Adds a gap that any member may get, before all events. */
    public void addGap(Gap gap) {
        var item = new Item(items.isEmpty() ? -1 : Math.min(0, items.firstKey()) - 1, 0, new byte[0]);
        item.gap = gap;
        add(item);
        makeReady(item);
    }

    /** Is told that an item's event is no longer to be had, so that a gap stands for it. It must be dead or unsent. */
    public void onGone(Item item, Gap.Cause cause) {
        lost++;
        item.gap = new Gap(cause, OptionalLong.of(1));
        item.failures = 0;
        touch(item);
        if (item.state == State.DEAD) {
            dead.remove(item);
            makeReady(item);
        }
    }

    /** The next item that has had all its attempts, or null. */
    public @Nullable Item nextDead() {
        return dead.peek();
    }

    /** Is told that the item which {@link #nextDead} gave needs nothing of the log any more. */
    public void onCopied() {
        underway.remove(dead.remove().key);
    }

    /** Completes an item that was copied, once its dead letter is in the log. */
    public void onPublished(Item item) {
        deadLetters += item.isEvent() ? 1 : 0;
        complete(item);
    }

    /** The first position from this one on that the present members need, or with none, that any member would. */
    public long neededFrom(long oldest) {
        Long taken = subgroups.isEmpty() ? items.ceilingKey(oldest) : underway.ceiling(oldest);
        long needed = Math.min(
                taken == null ? Long.MAX_VALUE : taken, subgroups.isEmpty() ? positions.floor() : Long.MAX_VALUE);
        for (Subgroup subgroup : subgroups.values()) {
            Long ready = subgroup.ready.ceilingKey(oldest);
            needed = Math.min(needed, Math.min(positions.of(subgroup), ready == null ? Long.MAX_VALUE : ready));
        }
        return Math.max(needed, oldest);
    }

    /** The events that are not complete, as far as they are counted. */
    public long backlog() {
        return positions.untaken()
                + items.values().stream().filter(Item::isEvent).count();
    }

    /** How often an event has gone out again after a failed attempt. */
    public long redeliveries() {
        return redeliveries;
    }

    /** How many events have had all their attempts. */
    public long deadLetters() {
        return deadLetters;
    }

    /** How many events the log is known to have dropped before they were complete. */
    public long lost() {
        return lost;
    }

    /** Takes an item from the store's records. */
    void restore(Item item) {
        add(item);
        if (item.failures >= Membership.MAX_ATTEMPTS) {
            item.state = State.DEAD;
            underway.add(item.key);
            dead.add(item);
        }
    }

    /** An answer that comes after its time still spares a repeat, or gives back an attempt that was never made. */
    private void answerLate(MemberState member, long key, Outcome outcome) {
        Integer failures = member.overdue.remove(key);
        Item item = items.get(key);
        if (failures != null
                && key >= 0
                && item != null
                && (item.state == State.READY || item.state == State.BACKING_OFF)) {
            if (outcome == Outcome.HANDLED) {
                unlist(item);
                complete(item);
            } else if (outcome == Outcome.RETURNED && item.failures == failures) {
                unlist(item);
                item.failures--;
                item.suspect = false;
                makeReady(item);
            }
        }
    }

    private void takeBack(MemberState member, @Nullable String cause, long now) {
        for (Item item : List.copyOf(member.inFlight.values())) {
            land(member, item);
            if (cause == null || !item.sent) {
                makeReady(item);
            } else {
                fail(item, member, cause, true, now);
            }
        }
    }

    private Item assign(MemberState member, Item item, long now) {
        member.busySince = member.inFlight.isEmpty() ? now : member.busySince;
        member.lastTurn = ++turns;
        member.inFlight.put(item.key, item);
        member.bytes += item.size;
        inFlight++;
        item.state = State.IN_FLIGHT;
        underway.add(item.key);
        item.sent = false;
        touch(item);
        return item;
    }

    private void land(MemberState member, Item item) {
        member.inFlight.remove(item.key);
        member.bytes -= item.size;
        inFlight--;
    }

    private void fail(Item item, MemberState member, String error, boolean suspect, long now) {
        item.suspect = suspect;
        if (++item.failures >= Membership.MAX_ATTEMPTS) {
            item.state = State.DEAD;
            item.error = error;
            weight += error.length();
            dead.add(item);
        } else {
            item.state = State.BACKING_OFF;
            item.dueNanos = now + (member.terms.backoff().toNanos() << (item.failures - 1));
            backingOff.add(item);
        }
        touch(item);
    }

    private void makeReady(Item item) {
        item.state = State.READY;
        underway.remove(item.key);
        touch(item);
        for (Subgroup subgroup : subgroups.values()) {
            if (subgroup.mayRead(item)) {
                subgroup.ready.put(item.key, item);
            }
        }
    }

    private void unlist(Item item) {
        if (item.state == State.BACKING_OFF) {
            backingOff.remove(item);
        }
        subgroups.values().forEach(subgroup -> subgroup.ready.remove(item.key));
    }

    private void add(Item item) {
        items.put(item.key, item);
        weight += item.weight() + item.error.length();
    }

    private void complete(Item item) {
        items.remove(item.key);
        underway.remove(item.key);
        weight -= item.weight() + item.error.length();
        item.state = State.DONE;
        if (changed != null && !item.saved) {
            changed.remove(item);
        } else {
            touch(item);
        }
    }

    private void touch(Item item) {
        if (changed != null) {
            changed.add(item);
        }
    }

    private Subgroup enter(ReadRights rights) {
        Subgroup subgroup = subgroups.get(rights.rules());
        if (subgroup == null) {
            subgroup = new Subgroup(rights, positions.marksFor(rights, subgroups.values()));
            subgroups.put(rights.rules(), subgroup);
            for (Item item : items.values()) {
                if (item.state == State.READY && subgroup.mayRead(item)) {
                    subgroup.ready.put(item.key, item);
                }
            }
        }
        subgroup.members++;
        return subgroup;
    }

    private void exit(Subgroup subgroup) {
        if (--subgroup.members == 0) {
            subgroups.remove(subgroup.rights.rules());
        }
    }
}
