package dev.sluice.core.client;

/** Counts what a mailbox's consumer has handled, and says when that is worth a report. The mailbox's lock guards it. */
final class Consumption {
    private Mailbox.Watcher watcher = urgent -> {};
    private long urgentBytes = Long.MAX_VALUE;
    private long consumed;
    private long reported;
    private volatile boolean toldSoon;
    private boolean toldNow;

    void watch(long bytes, Mailbox.Watcher newWatcher) {
        urgentBytes = bytes;
        watcher = newWatcher;
    }

    /** Whether the watcher knows that a report is due. This alone needs no lock. */
    boolean isTold() {
        return toldSoon;
    }

    void add(int bytes) {
        consumed += bytes;
        boolean urgent = consumed - reported >= urgentBytes;
        if (urgent ? !toldNow : !toldSoon) {
            tell(urgent);
        }
    }

    void tell(boolean urgent) {
        toldSoon = true;
        toldNow = urgent;
        watcher.onProgress(urgent);
    }

    /** Returns the bytes handled so far, and starts counting towards the next report. */
    long report() {
        reported = consumed;
        toldSoon = false;
        toldNow = false;
        return consumed;
    }
}
