package dev.sluice.core.hub;

import dev.sluice.Status;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.List;

/**
 * One subscription: what it has matched, what it has been sent and what it has confirmed. It holds positions, never
 * events, so a stuck one costs no memory. It belongs to the writer loop.
 *
 * <p>Exact gaps come from one invariant: {@code floorCount} matching events lie before {@code floor}. The client's
 * reports raise the pair, and so does eviction; whatever the client has not counted by then, it has lost.
 */
final class Feed {
    private static final long LIVE = -1;
    private static final int QUANTUM = 64 * 1024;

    final int id;
    final Subscriber owner;
    final List<Glob> patterns;
    final Hold hold;

    /** The name that its client had at the start. */
    final String name;

    /** The last search of the index that found it, so that two patterns do not find it twice. */
    long foundAt = -1;

    /** Whether it is in its owner's queue of feeds with something to send. */
    boolean queued;

    /** Whether the pacer has it among the feeds with unconfirmed events. */
    boolean tracked;

    boolean closed;

    private final Router router;
    private final Ranges ranges = new Ranges();

    private long matched;
    private long floor;
    private long floorCount;
    private long lost;

    /** From here on its events must be looked for in the log; {@link #LIVE} while the router hands them over. */
    private long scanFrom = LIVE;

    private long sent;
    private long credit;
    private long told;
    private long probed;
    private boolean jumpDue;
    private boolean markDue;
    private long clientQueued;
    private long clientOldestMillis;

    /** When the first event was accepted that the log has dropped since the client's last report, or zero. */
    private long droppedMillis;

    Feed(Router router, Subscriber owner, int id, List<Glob> patterns, Duration hold) {
        this.router = router;
        this.owner = owner;
        this.id = id;
        this.name = owner.visitor().sender().claimedName();
        this.patterns = patterns;
        this.hold = new Hold(hold);
    }

    /** Starts at a position, counting the matching events that the log already has after it. */
    void open(long position, long count) {
        floor = position;
        floorCount = count;
        matched = count;
        for (long at = position, end; at < router.routed(); at = end) {
            end = router.reader.load(at);
            if (matchesLoaded()) {
                count(at);
            }
        }
    }

    /** Where sending goes on for a client that has everything before this position. */
    long resumePoint(long position) {
        return Math.max(position, floor());
    }

    /** Starts sending on a new connection, to a client that has counted this many events. */
    void attach(long position, long count, long credit) {
        confirm(position, count);
        ranges.clear();
        scanFrom = count == matched ? LIVE : resumePoint(position);
        jumpDue = count < floorCount;
        told = position;
        probed = 0;
        sent = 0;
        this.credit = credit;
        ranges.fitTo(credit);
    }

    /** Takes a matching event from the router. */
    void offer(long start, long end) {
        count(start);
        if (scanFrom == LIVE && !ranges.add(start, end)) {
            scanFrom = start;
        }
        if (!queued && (sent < credit || ranges.isBegun())) {
            owner.enqueue(this);
        }
    }

    /** Is told that the log is dropping a matching event. */
    void onEvicted(long start, long end) {
        if (start >= floor && floorCount < matched) {
            floor = end;
            floorCount++;
            droppedMillis = droppedMillis != 0 ? droppedMillis : router.reader.millisOf(start);
            if (end > nextUnsent()) {
                lost++;
                router.pacer.onLoss(this);
            }
        }
    }

    void onProgress(Requests.Progress progress) {
        confirm(progress.position(), progress.count());
        credit = progress.credit();
        ranges.fitTo(credit - sent);
        droppedMillis = 0;
        clientQueued = progress.queued();
        clientOldestMillis = progress.oldestMillis();
        hold.republishes = progress.republishes();
        if (progress.position() >= probed) {
            probed = 0;
        }
        owner.enqueue(this);
        router.pacer.onProgress(this, progress.count() == matched ? 0 : router.routed() - progress.position());
    }

    /** Adds a fair share to a write, and says whether it could go on at once. */
    boolean pump(Output out) {
        boolean abandoned = false;
        if (nextUnsent() < router.log.tail()) {
            abandoned = ranges.isBegun();
            ranges.clear();
            scanFrom = router.log.tail();
            jumpDue = true;
        }
        scan();
        if (jumpDue) {
            // Without credit the client would only collect one gap after another. But it must hear of the end of a
            // half-sent event, since those bytes hold credit that no consumer will ever give back.
            if (sent >= credit && !abandoned) {
                return false;
            }
            jumpDue = false;
            told = nextUnsent();
            out.control(new Replies.GapFrame(id, told, floorCount));
        }
        for (int share = QUANTUM; share > 0 && out.hasRoom() && canSend(); ) {
            int step = out.events(id, ranges.start(), ranges.length());
            told = ranges.start() + step;
            ranges.take(step);
            sent += step;
            share -= step;
        }
        boolean probe = wantsProbe();
        if (probe || (markDue && !ranges.isBegun() && nextUnsent() > told)) {
            told = nextUnsent();
            probed = probe ? told : probed;
            out.control(new Replies.Mark(id, told, probe));
        }
        markDue = false;
        return canSend() || (ranges.isEmpty() && scanFrom != LIVE);
    }

    /** Moves the client's cursor past events that do not match. */
    void refreshCursor() {
        if (nextUnsent() > told) {
            markDue = true;
            owner.enqueue(this);
        }
    }

    /** Whether so much is unconfirmed that its lag may be only a late report. */
    boolean wantsProbe() {
        return probed == 0
                && !jumpDue
                && !ranges.isBegun()
                && isUnconfirmed()
                && nextUnsent() - floor() >= router.pacer.probeLag;
    }

    boolean isUnconfirmed() {
        return floorCount < matched;
    }

    boolean hasUnsent() {
        return jumpDue || !ranges.isEmpty() || scanFrom != LIVE;
    }

    /** The position from which it still needs the log, if anything is unconfirmed. */
    long floor() {
        return Math.max(floor, router.log.tail());
    }

    Status.Feed status(long nowMillis) {
        long oldest = oldestMillis(nowMillis);
        return new Status.Feed(
                patterns.stream().map(Glob::toString).toList(),
                hold.length,
                matched - floorCount + clientQueued,
                Duration.ofMillis(Math.max(0, nowMillis - Math.max(0, oldest))),
                lost,
                router.pacer.isWaitingFor(this),
                hold.isLoose(router.loop.nanoTime()));
    }

    String label() {
        return "subscription " + Text.quote(patterns.get(0).toString()) + (patterns.size() > 1 ? " and more" : "")
                + " of " + owner.visitor().label();
    }

    /** A dropped event still counts, or a suspended client could never seem to lag by more than the log's reach. */
    private long oldestMillis(long nowMillis) {
        if (clientQueued > 0) {
            return clientOldestMillis;
        }
        if (droppedMillis != 0) {
            return droppedMillis;
        }
        return (isUnconfirmed() && floor() < router.routed()) ? router.reader.millisOf(floor()) : nowMillis;
    }

    private void count(long start) {
        if (matched++ == floorCount) {
            floor = start;
            router.pacer.track(this);
        }
    }

    private void confirm(long position, long count) {
        if (count > matched || position > router.routed()) {
            throw Wire.violation("subscription " + id + " confirms events that were never sent");
        }
        if (count >= floorCount) {
            floorCount = count;
            floor = Math.max(floor, position);
        }
    }

    private boolean canSend() {
        return !ranges.isEmpty() && (ranges.isBegun() || sent < credit);
    }

    private long nextUnsent() {
        return !ranges.isEmpty() ? ranges.start() : scanFrom == LIVE ? router.routed() : scanFrom;
    }

    /** Looks through one batch of the log, so that catching up never keeps the loop from others. */
    private void scan() {
        if (scanFrom == LIVE || !ranges.isEmpty()) {
            return;
        }
        long stop = Math.min(router.routed(), scanFrom + Loop.BATCH_BYTES);
        while (scanFrom < stop) {
            long end = router.reader.load(scanFrom);
            if (matchesLoaded() && !ranges.add(scanFrom, end)) {
                return;
            }
            scanFrom = end;
        }
        if (scanFrom == router.routed()) {
            scanFrom = LIVE;
        }
    }

    private boolean matchesLoaded() {
        LogReader event = router.reader;
        return Access.anyMatches(patterns, event.tag, event.tagLength) && owner.mayReceive(event.tag, event.tagLength);
    }
}
