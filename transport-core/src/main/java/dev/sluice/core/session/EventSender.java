package dev.sluice.core.session;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.PublishQueue;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Outcomes;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Moves the publish queue to the hub, across cuts. The writer loop does it in batches. A publisher that finds the connection idle
 * writes its small event itself, which saves a thread's wake-up; the lock, which it never waits for, keeps them apart.
 */
final class EventSender {
    private static final int DIRECT_PAYLOAD = 2048;
    private static final int DIRECT_BUFFER = 4096;

    /** After a write this recent, more events are likely to follow, and batching them is cheaper. */
    private static final long BUSY_NANOS = TimeUnit.MICROSECONDS.toNanos(10);

    private final ReentrantLock lock = new ReentrantLock();
    private final EventEncoder encoder = new EventEncoder();
    private final Loop loop;
    private final PublishQueue queue;
    private final ClaimSender claims;
    private final Signal signal;

    /** Whether the link has a backlog, and so will wake the sender by itself. */
    private volatile boolean blocked;

    private @Nullable ByteBuffer directBuffer;
    private @Nullable PublishLink connection;
    private @Nullable SluiceException denial;
    private boolean closed;
    private long lastWriteNanos;
    private long synced;
    private long epoch;
    private long hubSession;

    /** The publish queue's number of the session's first event. */
    private long base;

    EventSender(PublishQueue queue, Loop writer, ClaimSender claims) {
        this.loop = writer;
        this.queue = queue;
        this.claims = claims;
        this.signal = new Signal(loop, this::sendBatch);
        this.lastWriteNanos = loop.nanoTime();
    }

    long epoch() {
        return epoch;
    }

    long hubSession() {
        return hubSession;
    }

    long settled() {
        return queue.first() - base;
    }

    void wake() {
        signal.raise();
    }

    /** Any thread may call. */
    void onQueued(int size) {
        if (!signal.isRaised() && !blocked && (size > DIRECT_PAYLOAD || !trySendDirectly())) {
            signal.raise();
        }
    }

    void attach(PublishLink link, Greetings.Welcome welcome) {
        if (welcome.epoch() != epoch || welcome.session() != hubSession) {
            String why = welcome.epoch() != epoch ? "the hub restarted" : "the hub forgot this client during a cut";
            queue.settle(
                    queue.sent(),
                    new SluiceException(
                            Reason.OUTCOME_UNKNOWN,
                            "outcome unknown: " + why
                                    + " before confirming; it is not sent again, so publish it anew if that is safe"));
            epoch = welcome.epoch();
            hubSession = welcome.session();
            base = queue.first();
        }
        lock.lock();
        try {
            connection = link;
            encoder.setHubFeatures(welcome.features());
            encoder.rewind(queue.first());
            synced = queue.first();
        } finally {
            lock.unlock();
        }
        claims.onSpent();
        claims.wake();
        wake();
    }

    void detach() {
        lock.lock();
        try {
            connection = null;
        } finally {
            lock.unlock();
        }
    }

    void onAck(Outcomes.Ack ack) {
        claims.onSpent();
        queue.settle(checked(ack.through()), null);
        wakeIfBarred();
        if (ack.last()) {
            detach();
            queue.setSent(queue.first());
        }
    }

    void onRefused(Outcomes.Refused refused) {
        long after = checked(refused.number());
        claims.onSpent();
        queue.settle(after - 1, null);
        queue.settle(after, refused.reason());
        wakeIfBarred();
    }

    /** Fails every event, now and later, for a client that may not publish; null lifts that. */
    void deny(@Nullable SluiceException reason) {
        denial = reason;
        if (reason != null) {
            wake();
        }
    }

    void close(SluiceException bye, long timeoutNanos) {
        closed = true;
        PublishLink link = connection;
        if (link != null) {
            detach();
            // Behind a backlog the hub would not see a goodbye in time, and there is nothing more to wait for.
            link.sayBye(bye, link.link().backlog() > 0 ? 0 : timeoutNanos);
        }
    }

    private long checked(long number) {
        lock.lock();
        try {
            if (base + number > encoder.index()) {
                throw Wire.violation("the hub answers for event " + number + ", which was not sent");
            }
            return base + number;
        } finally {
            lock.unlock();
        }
    }

    private boolean trySendDirectly() {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            if (connection == null || loop.nanoTime() - lastWriteNanos < BUSY_NANOS) {
                return false;
            }
            ByteBuffer out = directBuffer != null ? directBuffer : ByteBuffer.allocateDirect(DIRECT_BUFFER);
            directBuffer = out;
            return !write(out.clear(), DIRECT_BUFFER) && !encoder.isBarred();
        } finally {
            lock.unlock();
        }
    }

    private void sendBatch() {
        blocked = false;
        if (denial != null && connection == null && !closed) {
            queue.settle(queue.end(), denial);
        }
        lock.lock();
        try {
            if (write(loop.scratch(), Loop.BATCH_BYTES)) {
                wake();
            }
            blocked = connection != null && connection.link().backlog() > 0;
        } finally {
            lock.unlock();
        }
        refuseBarred();
    }

    /** An event that the hub cannot take has no number there. It fails once all before it have their outcomes. */
    private void refuseBarred() {
        long first = queue.first();
        lock.lock();
        try {
            if (connection == null || !encoder.isBarred() || encoder.index() != first) {
                return;
            }
            encoder.rewind(first + 1);
            synced = first + 1;
            base++;
        } finally {
            lock.unlock();
        }
        queue.settle(first + 1, Features.missing("headers"));
        wake();
    }

    private void wakeIfBarred() {
        lock.lock();
        try {
            if (encoder.isBarred()) {
                wake();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Writes one buffer, and says whether more could follow at once. A link with a backlog wakes the sender when that has gone. */
    private boolean write(ByteBuffer out, int limit) {
        PublishLink link = connection;
        if (link == null || link.link().backlog() > 0) {
            return false;
        }
        long last = queue.end();
        encoder.encode(queue, last, out, limit);
        if (encoder.index() > queue.sent()) {
            queue.setSent(encoder.index());
        }
        if ((synced < queue.awaited() || encoder.isBarred()) && synced < encoder.index()) {
            synced = encoder.index();
            Wire.endFrame(out, Wire.beginFrame(out, Wire.SYNC));
        }
        if (out.position() > 0) {
            link.link().write(out.flip());
            lastWriteNanos = loop.nanoTime();
        }
        return encoder.index() < last && !encoder.isBarred() && link.link().backlog() == 0;
    }
}
