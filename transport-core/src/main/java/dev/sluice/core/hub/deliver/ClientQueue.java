package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.flow.Lagging;
import dev.sluice.core.wire.Requests;

/** What the hub knows of a subscription's events that have left the log's care: queued in the client, or dropped. */
final class ClientQueue {
    private long size;
    private long oldestMillis;
    private long unhandledFrom = Lagging.NOTHING;

    /** When the first event was accepted that the log has dropped since the client's last report, or zero. */
    private long droppedMillis;

    /**
     * Takes a report.
     *
     * @param firstUnconfirmed a position that is not after any event which this report is the first to confirm
     */
    void onProgress(Requests.Progress progress, long firstUnconfirmed, long oldest) {
        size = progress.queued();
        oldestMillis = progress.oldestMillis();
        droppedMillis = 0;
        if (size == 0 || progress.handled() == progress.position()) {
            unhandledFrom = Lagging.NOTHING;
        } else if (progress.handled() >= oldest) {
            unhandledFrom = progress.handled();
        } else {
            // Its cursor is older than the log, but the events that it has yet to handle need not be.
            unhandledFrom = Math.max(oldest, Math.min(unhandledFrom, firstUnconfirmed));
        }
    }

    void onDropped(long millis) {
        droppedMillis = droppedMillis != 0 ? droppedMillis : millis;
    }

    void onEvicted(long oldest) {
        unhandledFrom = unhandledFrom < oldest ? Lagging.NOTHING : unhandledFrom;
    }

    long size() {
        return size;
    }

    long unhandledFrom() {
        return unhandledFrom;
    }

    /** A dropped event still counts, or a suspended client could never seem to lag by more than the log's reach. */
    long oldestMillis(long otherwise) {
        return size > 0 ? oldestMillis : droppedMillis != 0 ? droppedMillis : otherwise;
    }
}
