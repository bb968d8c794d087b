package dev.sluice.core.hub.ingest;

import dev.sluice.SluiceException.Reason;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.LongQueue;
import org.jspecify.annotations.Nullable;

/**
 * One run of a client's event numbers, and the outcomes that the client may not have heard. After a cut it sends those
 * events again, and each must get its first outcome, whatever the rules are by then. With a store, a restart of the hub is
 * such a cut.
 */
final class PublisherSession {
    private static final int MAX_REFUSALS = 4096;

    /** The run of the hub in which it began. The client knows it by that and its id. */
    final long epoch;

    final long id;
    final ClientIdentity.Key client;

    private final SessionRecords records;

    /** The latest refusals in order, each as twice its event's number, plus one if the event was too large. */
    private final LongQueue refusals = new LongQueue();

    private long taken;
    private long forgottenThrough;
    private boolean unsaved;

    PublisherSession(SessionRecords records, long epoch, long id, ClientIdentity.Key client) {
        this.records = records;
        this.epoch = epoch;
        this.id = id;
        this.client = client;
    }

    /** The highest number that has been accepted or refused. */
    long taken() {
        return taken;
    }

    long forgottenThrough() {
        return forgottenThrough;
    }

    int rememberedRefusals() {
        return refusals.size();
    }

    /** Whether it still knows the outcome of every event after this number. */
    boolean remembersAfter(long number) {
        return number >= forgottenThrough;
    }

    /** Records an event's outcome, unless it has one. A null refusal means accepted. */
    void conclude(long number, @Nullable Reason refusal) {
        if (number <= taken) {
            return;
        }
        taken = number;
        if (!unsaved) {
            unsaved = true;
            records.saveCountSoon(this);
        }
        if (refusal != null) {
            if (refusals.size() == MAX_REFUSALS) {
                forgottenThrough = refusals.get(0) >>> 1;
                refusals.removeFirst(1);
                records.deleteRefusal(this, forgottenThrough);
            }
            addRefusal(number, refusal);
            records.saveRefusal(this, number, refusal);
        }
    }

    void onCountSaved() {
        unsaved = false;
    }

    /** Takes the counts that an earlier run of the hub saved. */
    void restore(long savedTaken, long savedForgottenThrough) {
        taken = savedTaken;
        forgottenThrough = savedForgottenThrough;
    }

    /** Remembers the refusal of an event that comes after all those refused so far. */
    void addRefusal(long number, Reason refusal) {
        refusals.add(number << 1 | (refusal == Reason.TOO_LARGE ? 1 : 0));
    }

    /** The number of the event that a remembered refusal is for, counted from the oldest. */
    long refusedNumber(int index) {
        return refusals.get(index) >>> 1;
    }

    /** Why an event that has its outcome was refused, or null if it was accepted. */
    @Nullable
    Reason refusalOf(long number) {
        int low = 0;
        int high = refusals.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            long refusal = refusals.get(middle);
            if (refusal >>> 1 == number) {
                return (refusal & 1) == 1 ? Reason.TOO_LARGE : Reason.DENIED;
            } else if (refusal >>> 1 < number) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return null;
    }
}
