package dev.sluice.client;

/** Counts what a subscription has handled, and tells the session when that is worth a report. The mailbox's lock guards it. */
final class ProgressMeter {
    private DeliveryQueue.Watcher watcher = urgent -> {};
    private long urgentBytes = Long.MAX_VALUE;
    private boolean followsCursor;
    private long handledBytes;
    private long reportedBytes;
    private long reportedOffset;
    private boolean reportedBacklog;
    private volatile boolean told;
    private boolean toldUrgently;

    void watch(long bytes, boolean cursor, DeliveryQueue.Watcher newWatcher) {
        urgentBytes = bytes;
        followsCursor = cursor;
        watcher = newWatcher;
    }

    /** Whether the watcher knows that a report is due. This alone needs no lock. */
    boolean isTold() {
        return told;
    }

    /** Counts a handled batch. */
    void onHandled(DeliveryBatch batch, boolean emptied) {
        handledBytes += batch.cost;
        boolean cursorMoved =
                followsCursor && reportedBacklog && (emptied || batch.offset - reportedOffset >= urgentBytes);
        tell(cursorMoved || handledBytes - reportedBytes >= urgentBytes);
    }

    void tell(boolean urgent) {
        if (urgent ? !toldUrgently : !told) {
            told = true;
            toldUrgently = urgent;
            watcher.onProgress(urgent);
        }
    }

    /** Returns the bytes handled so far, and starts counting towards the next report. */
    long report(Position handled, boolean backlog) {
        reportedBytes = handledBytes;
        reportedOffset = handled.offset();
        reportedBacklog = backlog;
        told = false;
        toldUrgently = false;
        return handledBytes;
    }
}
