package dev.sluice.core.hub;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The writer loop's terms for appending, and the reader loop's word that it is waiting on them. Thread-safe. */
final class Gate {
    /** While the head is before this position, anyone may append. */
    volatile long limit;

    /** Whether some publisher is waiting for the terms to change. */
    volatile boolean waiting;

    /** The position up to which a waiting event needs the log to have room. */
    volatile long wanted;

    /** Bytes that anyone may append beyond the limit, so that a long pause starves nobody. */
    final AtomicLong trickle = new AtomicLong();

    /** Clients that the limit does not stop, because it is waiting for their own handlers, and those publish. */
    final Set<Visitor.Key> exempt = ConcurrentHashMap.newKeySet();

    /** Whether a client may start an event of this size at the head. */
    boolean admits(Visitor.Key client, long head, int size) {
        if (head < limit || exempt.contains(client)) {
            return true;
        }
        if (trickle.get() > 0) {
            trickle.addAndGet(-size);
            return true;
        }
        return false;
    }
}
