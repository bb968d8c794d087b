package dev.sluice.core.hub.store;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The writing thread's work: write whatever has gathered, sync, and say how far the store reaches. A write that fails is
 * tried again until it succeeds. A sync that fails is the end.
 */
final class StoreWriter {
    /** The most that one sync covers, so that acknowledgements keep coming under any load. */
    private static final long BYTES_PER_SYNC = 4 << 20;

    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Timers do not follow a clock that is set, so the wall clock is looked at again this often. */
    private static final long MAX_SLEEP_MILLIS = TimeUnit.MINUTES.toMillis(10);

    private final Parts parts;
    private final Loop loop;
    private final EventSource events;
    private final BatchQueue queue;
    private final SegmentWriter segments;
    private final Retention retention;
    private final Signal signal;
    private final Alarm retry;
    private final Alarm periodicSync;
    private final Alarm expiry;
    private final long syncNanos;

    private volatile long storedPosition;
    private volatile long storedTicket;
    private volatile @Nullable SluiceException obstacle;

    /** The batch being written. After a failure the very same is written again. */
    private @Nullable Batch current;

    private @Nullable Batch written;
    private long expiryMillis;
    private boolean ended;

    StoreWriter(
            Parts parts, Loop loop, EventSource events, SegmentWriter segments, Retention retention, long position) {
        this.parts = parts;
        this.loop = loop;
        this.events = events;
        this.queue = new BatchQueue(position, parts.config().batchSize());
        this.segments = segments;
        this.retention = retention;
        this.signal = new Signal(loop, this::work);
        this.retry = new Alarm(loop, this::attempt);
        this.periodicSync = new Alarm(loop, () -> guarded(this::syncAndNote));
        this.expiry = new Alarm(loop, this::work);
        this.syncNanos = parts.config().syncPeriod().toNanos();
        this.storedPosition = position;
    }

    /** Records the new epoch, so that the cursors of this run outlive it. A full disk only puts that off. */
    void start() {
        current = new Batch(storedPosition, storedPosition, Map.of(), 0);
        writeBatches();
        syncAndNote();
    }

    long submit(long position, Map<StateKey, byte[]> changes) {
        long ticket = queue.add(position, changes);
        signal.raise();
        return ticket;
    }

    void wake() {
        signal.raise();
    }

    long storedPosition() {
        return storedPosition;
    }

    long storedTicket() {
        return storedTicket;
    }

    @Nullable
    SluiceException obstacle() {
        return obstacle;
    }

    /** Stores what is left, unless the store has failed or the disk is full, and does nothing from then on. */
    void finish() {
        guarded(() -> {
            do {
                writeBatches();
            } while (obstacle == null && !queue.isEmpty());
            syncAndNote();
            segments.sync();
            publish();
        });
        end();
    }

    private void work() {
        if (obstacle == null) {
            attempt();
        }
    }

    private void attempt() {
        guarded(() -> {
            writeBatches();
            if (syncNanos == 0) {
                segments.sync();
            } else if (segments.isUnsynced()) {
                periodicSync.ensure(syncNanos);
            }
            publish();
            if (queue.isEmpty()) {
                noteSync();
            } else {
                signal.raise();
            }
        });
    }

    private void writeBatches() {
        try {
            // First, since deleting what has expired may be what makes room.
            applyRetention();
            long bytes = 0;
            for (Batch batch; bytes < BYTES_PER_SYNC && (batch = nextBatch()) != null; ) {
                segments.append(batch, events);
                written = batch;
                current = null;
                bytes += Math.max(batch.to() - batch.from(), BYTES_PER_SYNC / 64);
                applyRetention();
            }
            setObstacle(null);
        } catch (IOException e) {
            retry.ensure(RETRY_NANOS);
            setObstacle(new SluiceException(
                    Reason.LIMIT,
                    "the hub takes no events, since it cannot write to its store "
                            + parts.disk().describe() + ": " + Causes.of(e)
                            + "; if the disk is full, free some space, and it goes on by itself"));
        }
    }

    private @Nullable Batch nextBatch() {
        current = current != null ? current : queue.poll();
        return current;
    }

    private void applyRetention() throws IOException {
        long now = loop.epochMillis();
        long wait = retention.apply(now);
        if (wait != Long.MAX_VALUE) {
            long at = now + Math.min(wait, MAX_SLEEP_MILLIS);
            if (at < expiryMillis) {
                expiry.cancel();
            }
            expiryMillis = at;
            expiry.ensure(TimeUnit.MILLISECONDS.toNanos(at - now));
        }
    }

    private void setObstacle(@Nullable SluiceException reason) {
        boolean changed = (reason == null) != (obstacle == null);
        obstacle = reason;
        if (changed) {
            parts.listener()
                    .onWarning(reason != null ? "Stalled: " + reason.getMessage() : "The store can be written again");
            parts.listener().onProgress();
        }
    }

    private void publish() {
        Batch last = written;
        written = null;
        if (last != null) {
            storedPosition = last.to();
            storedTicket = last.ticket();
            parts.listener().onProgress();
        }
    }

    private void syncAndNote() {
        segments.sync();
        noteSync();
    }

    private void noteSync() {
        try {
            segments.noteSync();
        } catch (IOException e) {
            // The next batch says the same, or meets the same failure and reports it.
        }
    }

    private void guarded(Runnable step) {
        assert loop.inLoop();
        if (ended) {
            return;
        }
        try {
            step.run();
        } catch (SyncFailure e) {
            end();
            parts.listener()
                    .onFailure(new SluiceException(
                            Reason.FAILED,
                            "syncing its store "
                                    + parts.disk().describe() + " failed: " + e.getMessage()
                                    + "; check the disk, then start the hub again to recover",
                            e.getCause()));
        }
    }

    private void end() {
        ended = true;
        retry.cancel();
        periodicSync.cancel();
        expiry.cancel();
    }
}
