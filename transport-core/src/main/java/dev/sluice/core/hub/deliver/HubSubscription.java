package dev.sluice.core.hub.deliver;

import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.core.hub.flow.Hold;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One subscription: which events are its own, and how much of the log it needs. It holds positions, never events, so a
 * stuck one costs next to no memory.
 *
 * <p>While it is in the index, the router hands it each new event. Otherwise it looks for its events itself, a slice at a
 * time, until it has reached the router and joins the index. Events that are only in the store are counted as they are sent.
 */
final class HubSubscription extends Follower {
    private final int id;
    private final Subscriber owner;
    private final Parts parts;
    private final Hold hold;
    private final Backlog backlog;
    private final ClientQueue clientQueue = new ClientQueue();
    private final SubscriptionStream stream;
    private TagFilter filter;
    private PatternIndex.@Nullable Entry entry;

    /** Its events before this position are counted. While it is in the index, so are all that have been routed. */
    private long scanned;

    /** Some events before this position were counted under rules that no longer apply. */
    private long recountBefore;

    /** Whether events were dropped or damaged before it had looked at them, so that it has lost an unknown number. */
    private boolean overtaken;

    private long startedAt;
    private boolean closed;

    /** Whether it is in its owner's queue of subscriptions with something to send. */
    boolean queued;

    HubSubscription(int id, Subscriber owner, Parts parts, TagFilter filter, Hold hold) {
        this.id = id;
        this.owner = owner;
        this.parts = parts;
        this.filter = filter;
        this.hold = hold;
        this.backlog = new Backlog(parts.log().blockShift());
        this.stream = new SubscriptionStream(this, backlog, parts);
    }

    int id() {
        return id;
    }

    Subscriber owner() {
        return owner;
    }

    TagFilter filter() {
        return filter;
    }

    @Override
    public Hold hold() {
        return hold;
    }

    /** Starts counting at a position, and sending on the present connection, for a client with this many events so far. */
    void start(long position, long count, long credit) {
        overtaken = false;
        startedAt = position;
        backlog.restart(position, count);
        countFrom(position);
        stream.attach(position, count, credit);
    }

    /** Keeps it from sending until the store has answered this. */
    void lookUp(Replay.Lookup lookup) {
        stream.replay().lookUp(lookup);
    }

    /** Whether it is sending on its client's present connection. */
    boolean isAttached() {
        return !closed && !overtaken && owner.attached(id) == this;
    }

    /** The position at which it last started. A client that resumes before it has missed the answer that said so. */
    long startedAt() {
        return startedAt;
    }

    /** Where sending would go on for a client that has everything before this position. */
    long resumePoint(long position) {
        return Math.max(position, floor());
    }

    /** Goes on sending on a new connection, to a client that has this many events, and all before a position. */
    void resume(long position, long count, long credit) {
        long from = resumePoint(position);
        if (from < recountBefore || position > counted() || count > backlog.matched()) {
            backlog.restart(from, Math.max(count, backlog.floorCount()));
            countFrom(from);
        }
        backlog.confirm(position, count);
        stream.attach(position, count, credit);
    }

    /** Applies new rules to every event that it has not begun to send. */
    void setAccess(Access access) {
        filter = new TagFilter(filter.patterns(), access);
        if (stream.replay().isLookingUp()) {
            stream.replay().reset();
        } else if (!overtaken) {
            recountBefore = Math.max(recountBefore, counted());
            countFrom(stream.forgetUnsent());
            // It may have been waiting for the credit for events that are now hidden.
            owner.enqueue(this);
        }
    }

    @Override
    void offer(long start, long end) {
        if (start >= scanned) {
            count(start, end);
        }
    }

    @Override
    boolean takeWhole(Streak streak) {
        return streak.start >= scanned
                && stream.fitsOneRange(streak.end - streak.start)
                && count(streak.start, streak.end, streak.events);
    }

    @Override
    void leaveIndex() {
        countFrom(counted(), false);
    }

    /** Looks for its events for one slice, and says whether it needs another. */
    boolean catchUp(Slice slice) {
        if (closed || overtaken || entry != null) {
            return false;
        }
        if (scanned < parts.log().tail()) {
            owner.enqueue(this);
            return false;
        }
        long routed = parts.router().routed();
        scanned = filter.scan(parts.router().reader(), scanned, routed, slice, this::count);
        if (scanned >= routed) {
            slice.spend((long) Scheduler.STEP_COST * filter.patterns().size());
            entry = parts.router().add(this, filter);
            // A closing hub waits for this before it says goodbye.
            owner.askForTurn();
        }
        return entry == null;
    }

    /** The read of the store that it needs now, if any. */
    StoreReads.@Nullable Read nextRead() {
        StoreReads.Read read = isAttached() ? stream.nextRead(owner.roomForReplay()) : null;
        if (read == null) {
            owner.enqueue(this);
        }
        return read;
    }

    /** Counts events that were read from the store, from where it had counted to. */
    void onReplayed(long end, int events) {
        if (events > 0) {
            backlog.add(scanned, end, events);
        }
        scanned = end;
        parts.catchUp().add(this);
    }

    /** Is told that the store cannot give it its next events. */
    void onUnreadable() {
        overtake(Refusals.unreadable(label()));
    }

    void onProgress(Requests.Progress progress) {
        if (overtaken) {
            stream.onProgress(progress.position(), progress.credit());
            askToResubscribe();
            return;
        }
        if (progress.count() > backlog.matched() || progress.position() > counted()) {
            throw Wire.violation("subscription " + id + " confirms events that were never sent");
        }
        clientQueue.onProgress(
                progress,
                Math.min(unreceivedFrom(), progress.position()),
                parts.history().oldest());
        backlog.confirm(progress.position(), progress.count());
        stream.onProgress(progress.position(), progress.credit());
        hold.setRepublishes(progress.republishes());
        owner.enqueue(this);
        parts.pacing().onProgress(this);
    }

    @Override
    void beforeEviction(long tail) {
        if (!backlog.isEmpty() && floor() < tail) {
            clientQueue.onDropped(parts.log().millisOf(floorInMemory()));
        }
        if (parts.history().hasStore()) {
            stream.leaveMemoryBefore(tail);
        }
    }

    @Override
    boolean afterLoss() {
        long oldest = parts.history().oldest();
        backlog.evict(oldest);
        clientQueue.onEvicted(oldest);
        if (entry == null && !overtaken && scanned < oldest && !stream.replay().isLookingUp()) {
            overtaken = true;
            backlog.restart(oldest, backlog.matched());
            askToResubscribe();
            return true;
        }
        return !overtaken && !stream.replay().isLookingUp() && stream.skipEvicted();
    }

    /** Adds a fair share to a write, and says whether it could go on at once. */
    boolean write(WriteComposer out, Slice slice) {
        return !closed && !overtaken && stream.write(id, out, slice);
    }

    void refreshCursor() {
        if (!overtaken && stream.refreshCursor()) {
            owner.enqueue(this);
        }
    }

    /** Asks the client for a report, if its lag may be only that it has sent none. */
    @Override
    void probe() {
        if (stream.wantsProbe()) {
            owner.enqueue(this);
        }
    }

    @Override
    PatternIndex.ClientSearch search() {
        return owner.search();
    }

    @Override
    void forEachClient(Consumer<ClientFlow> action) {
        action.accept(owner.flow());
    }

    @Override
    void onOverfull() {
        owner.flow().onOverfull(id);
    }

    /** Ends it at once. {@link #release} must follow. */
    void close() {
        closed = true;
    }

    /** Takes a closed subscription out of the index. */
    void release() {
        if (entry != null) {
            entry.remove();
            entry = null;
        }
    }

    @Override
    public long unreceivedFrom() {
        if (closed || overtaken) {
            return NOTHING;
        }
        return !backlog.isEmpty() ? floor() : entry == null ? scanned : NOTHING;
    }

    @Override
    public long unhandledFrom() {
        return closed ? NOTHING : clientQueue.unhandledFrom();
    }

    /** The position from which its client has not confirmed its events, if there are any such. */
    long floor() {
        return Math.max(backlog.floor(), parts.history().oldest());
    }

    /** The position up to which its events have been counted. */
    long counted() {
        return entry == null ? scanned : Math.max(scanned, parts.router().routed());
    }

    long reportLag() {
        return parts.pacing().thresholds().reportLag();
    }

    boolean isOvertaken() {
        return overtaken;
    }

    /** Whether a closing hub should wait for it. What is only in the store will still be there for the next run. */
    boolean hasUnsent() {
        return !overtaken && !stream.isInStore() && (entry == null || stream.hasUnsent());
    }

    /** The events counted so far that its client has not confirmed. */
    long unconfirmed() {
        return backlog.size();
    }

    Status.Feed status(long nowMillis) {
        boolean inLog = !backlog.isEmpty() && floorInMemory() < counted();
        long oldest = clientQueue.oldestMillis(inLog ? parts.log().millisOf(floorInMemory()) : nowMillis);
        return new Status.Feed(
                filter.patterns().stream().map(Glob::toString).toList(),
                hold.length(),
                backlog.size() + clientQueue.size(),
                Duration.ofMillis(Math.max(0, nowMillis - Math.max(0, oldest))),
                stream.lost(),
                parts.pacing().isWaitingFor(this),
                hold.isExpired(parts.loop().nanoTime()));
    }

    @Override
    String label() {
        List<Glob> patterns = filter.patterns();
        return "subscription " + Text.quote(patterns.get(0).toString()) + (patterns.size() > 1 ? " and more" : "")
                + " of " + owner.label();
    }

    private long floorInMemory() {
        return Math.max(backlog.floor(), parts.log().tail());
    }

    private void overtake(SluiceException reason) {
        overtaken = true;
        release();
        owner.onOvertaken(this, reason);
    }

    /** A stuck client would start at the store's oldest event and be overtaken again, so it is left until it moves. */
    private void askToResubscribe() {
        if (!parts.history().hasStore() || stream.hasCredit()) {
            overtake(Refusals.overtaken(label()));
        }
    }

    private void countFrom(long position) {
        countFrom(position, position >= parts.router().routed());
    }

    private void countFrom(long position, boolean inIndex) {
        release();
        scanned = position;
        if (inIndex) {
            entry = parts.router().add(this, filter);
        } else {
            parts.catchUp().add(this);
            parts.pacing().track(this);
        }
    }

    private boolean count(long start, long end) {
        return count(start, end, 1);
    }

    private boolean count(long start, long end, int events) {
        if (closed) {
            return true;
        }
        if (backlog.add(start, end, events)) {
            parts.pacing().track(this);
        }
        if (stream.offer(start, end, events) && !queued) {
            owner.enqueue(this);
        }
        return true;
    }
}
