package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.store.Piece;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Replies;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Sends one subscription's events, gaps and marks on its client's present connection, as far as its credit allows. */
final class SubscriptionStream {
    /** No event needs looking for: each is put into the ranges as it is counted. */
    private static final long NO_SCAN = -1;

    private static final int QUANTUM = 64 * 1024;

    private final HubSubscription subscription;
    private final Backlog backlog;
    private final Parts parts;
    private final EventLog log;
    private final Replay replay;
    private final Ranges ranges = new Ranges();

    /** From here on the events did not fit into the ranges, and must be looked for in the log again. */
    private long scanFrom = NO_SCAN;

    /** The matching events before the first range, all of which were sent or lost. */
    private long sentCount;

    private long lost;
    private long sent;
    private long credit;

    /** The position that the client knows the stream to have reached. */
    private long told;

    /** The position for which a report has been asked and not come yet, or zero. */
    private long probed;

    private boolean gapDue;
    private boolean halfSent;
    private boolean markDue;
    private @Nullable HeaderStripper stripper;

    SubscriptionStream(HubSubscription subscription, Backlog backlog, Parts parts) {
        this.subscription = subscription;
        this.backlog = backlog;
        this.parts = parts;
        this.log = parts.log();
        this.replay = new Replay(subscription);
    }

    Replay replay() {
        return replay;
    }

    /** Starts sending on a new connection, to a client that has this many events, and all before a position. */
    void attach(long position, long count, long initialCredit) {
        ranges.clear();
        replay.restart();
        ranges.fitTo(initialCredit);
        sentCount = backlog.floorCount();
        scanFrom = backlog.isEmpty() ? NO_SCAN : Math.max(position, subscription.floor());
        gapDue = count < sentCount;
        halfSent = false;
        told = position;
        probed = 0;
        sent = 0;
        credit = initialCredit;
        ClientIdentity client = subscription.owner().identity();
        boolean headers = client.has(Features.HEADERS);
        stripper = headers && client.has(Features.BRIDGES) ? null : new HeaderStripper(log, headers);
    }

    /** Whether events of this many bytes may be offered together. */
    boolean fitsOneRange(long bytes) {
        return ranges.fits(bytes);
    }

    /** Takes events that have just been counted, and says whether there is credit to send them. */
    boolean offer(long start, long end, int events) {
        if (scanFrom == NO_SCAN && !ranges.add(start, end, events)) {
            scanFrom = start;
        }
        return sent < credit || ranges.isBegun();
    }

    void onProgress(long position, long totalCredit) {
        credit = totalCredit;
        ranges.fitTo(credit - sent);
        if (position >= probed) {
            probed = 0;
        }
    }

    /** Skips whatever the log has dropped before it was sent, and says whether that lost any event. */
    boolean skipEvicted() {
        if (nextUnsent() >= parts.history().oldest()) {
            return false;
        }
        long skipped = Math.max(0, backlog.floorCount() - sentCount);
        lost += skipped;
        sentCount += skipped;
        halfSent |= ranges.isBegun();
        ranges.clear();
        abandonReplay();
        scanFrom = subscription.floor();
        gapDue = true;
        return skipped > 0;
    }

    /** Lets go of events in memory before a position, while they are still there. It will read them from the store. */
    void leaveMemoryBefore(long tail) {
        if (ranges.isEmpty() || ranges.origin() >= tail) {
            return;
        }
        scanFrom = ranges.origin();
        while (scanFrom < ranges.start() && log.endOf(scanFrom) <= ranges.start()) {
            scanFrom = log.endOf(scanFrom);
            sentCount++;
        }
        if (scanFrom < ranges.start()) {
            abandonEvent();
        }
        ranges.clear();
    }

    /** Forgets the events that it has not begun to send, and returns the position of the first. */
    long forgetUnsent() {
        skipEvicted();
        abandonReplay();
        long position = ranges.isBegun() ? ranges.end() : nextUnsent();
        ranges.dropUnbegun();
        scanFrom = NO_SCAN;
        backlog.rewind(position, sentCount + (ranges.isBegun() ? ranges.events() : 0));
        return position;
    }

    /** Asks for a mark that moves the client's cursor past events which do not match, and says whether one is needed. */
    boolean refreshCursor() {
        markDue |= nextUnsent() > told;
        return markDue;
    }

    /** Adds a fair share to a write, and says whether it could go on at once. */
    boolean write(int id, WriteComposer out, Slice slice) {
        if (replay.isLookingUp()) {
            requestRead();
            return false;
        }
        skipEvicted();
        scan(slice);
        if (gapDue) {
            // Without credit the client would only collect one gap after another. But it must hear of the end of a
            // half-sent event, since those bytes hold credit that no consumer will ever give back.
            if (!hasCredit()) {
                return false;
            }
            gapDue = false;
            halfSent = false;
            told = nextUnsent();
            out.control(new Replies.GapFrame(id, told, sentCount));
        }
        for (int share = QUANTUM; share > 0 && out.hasRoom() && canSend(); ) {
            long before = out.eventBytes();
            int step = stripper == null
                    ? out.events(id, ranges.start(), (int) (ranges.end() - ranges.start()))
                    : stripper.write(id, ranges, sentCount, out);
            told = ranges.start() + step;
            sentCount += ranges.take(step);
            sent += out.eventBytes() - before;
            share -= step;
        }
        boolean probe = wantsProbe();
        if (probe || (markDue && !isInsideEvent() && nextUnsent() > told)) {
            told = nextUnsent();
            probed = probe ? told : probed;
            out.control(new Replies.Mark(id, told, probe));
        }
        markDue = false;
        if (isInStore()) {
            requestRead();
            return false;
        }
        return canSend() || (ranges.isEmpty() && scanFrom != NO_SCAN);
    }

    /** Whether it may send. The rest of an event needs no credit, and neither does the word that none will come. */
    boolean hasCredit() {
        return sent < credit || halfSent || isInsideEvent();
    }

    /** Whether its next events have left the memory. */
    boolean isInStore() {
        return replay.isLookingUp() || nextUnsent() < log.tail();
    }

    /** Starts the read of the store that it needs now, if any, of at most so many bytes. */
    StoreReads.@Nullable Read nextRead(int room) {
        if (room == 0 || !wantsRead()) {
            return null;
        }
        if (replay.isLookingUp()) {
            return replay.startLookup();
        }
        long limit = scanFrom == NO_SCAN ? log.tail() : Math.min(log.tail(), subscription.counted());
        long size = replay.isInsideEvent() ? room : Math.min(room, credit - sent);
        boolean framesGaps = stripper != null && !replay.isInsideEvent();
        return replay.startRead(nextUnsent(), limit, size, (piece, bytes) -> onRead(piece, bytes, framesGaps));
    }

    /** Whether so much is unconfirmed that its lag may be only a late report. */
    boolean wantsProbe() {
        return probed == 0
                && !gapDue
                && !isInsideEvent()
                && !backlog.isEmpty()
                && nextUnsent() - subscription.floor() >= subscription.reportLag();
    }

    boolean hasUnsent() {
        return gapDue || !ranges.isEmpty() || scanFrom != NO_SCAN;
    }

    /** The matching events that the log dropped before they were sent. */
    long lost() {
        return lost;
    }

    private void requestRead() {
        if (wantsRead()) {
            parts.reads().request(subscription);
        }
    }

    private boolean wantsRead() {
        return !replay.isReading() && (replay.isLookingUp() || (isInStore() && !gapDue && hasCredit()));
    }

    /** Events that have expired meanwhile need nothing here, since the next update of the limits deals with them. */
    private void onRead(Piece piece, ByteBuffer bytes, boolean framesGaps) {
        long end = piece.lossStart();
        long countBefore = sentCount;
        sentCount += piece.events();
        if (scanFrom == NO_SCAN) {
            subscription.onReplayed(end, piece.events());
        } else {
            scanFrom = end < subscription.counted() ? end : NO_SCAN;
        }
        subscription.owner().writeNow(out -> {
            long before = out.eventBytes();
            if (framesGaps) {
                GapFrames.copy(subscription.id(), bytes, countBefore, out);
            } else {
                out.copy(subscription.id(), bytes);
            }
            sent += out.eventBytes() - before;
            if (!replay.isInsideEvent()) {
                told = end;
                out.control(new Replies.Mark(subscription.id(), end, false));
            }
        });
        if (piece.loss() != null && piece.loss() != Piece.Loss.EXPIRED) {
            subscription.onUnreadable();
        }
    }

    private void abandonReplay() {
        if (replay.isInsideEvent()) {
            abandonEvent();
        }
        replay.reset();
    }

    /** A gap that loses nothing makes the client drop the part that it has, and the event is then sent anew. */
    private void abandonEvent() {
        halfSent = true;
        gapDue = true;
    }

    private boolean isInsideEvent() {
        return ranges.isBegun() || replay.isInsideEvent();
    }

    private boolean canSend() {
        return !ranges.isEmpty() && (ranges.isBegun() || sent < credit);
    }

    private long nextUnsent() {
        return !ranges.isEmpty() ? ranges.start() : scanFrom == NO_SCAN ? subscription.counted() : scanFrom;
    }

    private void scan(Slice slice) {
        if (scanFrom == NO_SCAN || !ranges.isEmpty()) {
            return;
        }
        long counted = subscription.counted();
        long stop = Math.min(counted, scanFrom + Loop.BATCH_BYTES);
        if (sentCount == backlog.matched() && !replay.isReading()) {
            scanFrom = counted;
        } else if (scanFrom >= log.tail()) {
            scanFrom = subscription.filter().scan(parts.router().reader(), scanFrom, stop, slice, ranges::add);
        }
        if (scanFrom >= counted) {
            scanFrom = NO_SCAN;
        }
    }
}
