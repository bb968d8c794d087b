package dev.sluice.core.hub.ingest;

import dev.sluice.SluiceException.Reason;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.LongQueue;
import org.jspecify.annotations.Nullable;

/**
 * One run of a client's event numbers, and the outcomes that the client may not have heard. After a cut it sends those
 * events again, and each must get its first outcome, whatever the rules are by then.
 */
final class PublisherSession {
    private static final int MAX_REFUSALS = 4096;

    final long id;
    final ClientIdentity.Key client;

    /** The latest refusals in order, each as twice its event's number, plus one if the event was too large. */
    private final LongQueue refusals = new LongQueue();

    private long taken;
    private long forgottenThrough;

    PublisherSession(long id, ClientIdentity.Key client) {
        this.id = id;
        this.client = client;
    }

    /** The highest number that has been accepted or refused. */
    long taken() {
        return taken;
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
        if (refusal != null) {
            if (refusals.size() == MAX_REFUSALS) {
                forgottenThrough = refusals.get(0) >>> 1;
                refusals.removeFirst(1);
            }
            refusals.add(number << 1 | (refusal == Reason.TOO_LARGE ? 1 : 0));
        }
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
