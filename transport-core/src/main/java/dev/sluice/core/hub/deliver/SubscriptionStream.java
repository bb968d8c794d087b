package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Replies;
import org.jspecify.annotations.Nullable;

/** Sends one subscription's events, gaps and marks on its client's present connection, as far as its credit allows. */
final class SubscriptionStream {
    /** No event needs looking for: each is put into the ranges as it is counted. */
    private static final long NO_SCAN = -1;

    private static final int QUANTUM = 64 * 1024;

    private final HubSubscription subscription;
    private final Backlog backlog;
    private final EventLog log;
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

    SubscriptionStream(HubSubscription subscription, Backlog backlog, EventLog log) {
        this.subscription = subscription;
        this.backlog = backlog;
        this.log = log;
    }

    /** Starts sending on a new connection, to a client that has this many events, and all before a position. */
    void attach(long position, long count, long initialCredit) {
        ranges.clear();
        ranges.fitTo(initialCredit);
        sentCount = backlog.floorCount();
        scanFrom = backlog.isEmpty() ? NO_SCAN : Math.max(position, subscription.floor());
        gapDue = count < sentCount;
        halfSent = false;
        told = position;
        probed = 0;
        sent = 0;
        credit = initialCredit;
        stripper = subscription.owner().identity().has(Features.HEADERS) ? null : new HeaderStripper(log);
    }

    /** Takes an event that has just been counted, and says whether there is credit to send it. */
    boolean offer(long start, long end) {
        if (scanFrom == NO_SCAN && !ranges.add(start, end)) {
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
        if (nextUnsent() >= log.tail()) {
            return false;
        }
        long skipped = Math.max(0, backlog.floorCount() - sentCount);
        lost += skipped;
        sentCount += skipped;
        halfSent |= ranges.isBegun();
        ranges.clear();
        scanFrom = log.tail();
        gapDue = true;
        return skipped > 0;
    }

    /** Forgets the events that it has not begun to send, and returns the position of the first. */
    long forgetUnsent() {
        skipEvicted();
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
        skipEvicted();
        scan(slice);
        if (gapDue) {
            // Without credit the client would only collect one gap after another. But it must hear of the end of a
            // half-sent event, since those bytes hold credit that no consumer will ever give back.
            if (sent >= credit && !halfSent) {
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
                    : stripper.write(id, ranges, out);
            told = ranges.start() + step;
            sentCount += ranges.take(step);
            sent += out.eventBytes() - before;
            share -= step;
        }
        boolean probe = wantsProbe();
        if (probe || (markDue && !ranges.isBegun() && nextUnsent() > told)) {
            told = nextUnsent();
            probed = probe ? told : probed;
            out.control(new Replies.Mark(id, told, probe));
        }
        markDue = false;
        return canSend() || (ranges.isEmpty() && scanFrom != NO_SCAN);
    }

    /** Whether so much is unconfirmed that its lag may be only a late report. */
    boolean wantsProbe() {
        return probed == 0
                && !gapDue
                && !ranges.isBegun()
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
        scanFrom = sentCount == backlog.matched() ? counted : subscription.scan(scanFrom, stop, slice, ranges::add);
        if (scanFrom >= counted) {
            scanFrom = NO_SCAN;
        }
    }
}
