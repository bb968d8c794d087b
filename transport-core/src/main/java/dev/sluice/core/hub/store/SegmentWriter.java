package dev.sluice.core.hub.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Appends batches to the last segment, and starts the next. A method that throws an {@code IOException} may be called
 * again with the same arguments. It belongs to the writing thread.
 */
final class SegmentWriter {
    private final Disk disk;
    private final Identity identity;
    private final Catalog catalog;
    private final Syncs syncs;
    private final RecordWriter records;
    private final State state;
    private final long epoch;
    private final long segmentSize;

    private Disk.@Nullable File file;
    private long first;
    private long position;
    private long latest;

    /** The bytes of the segment up to its last commit. */
    private long size;

    /** The size at which the segment is full. The state at its start does not count, since that could fill it alone. */
    private long fullSize;

    private long synced;

    /** Whether a batch was written since the last sync. */
    private boolean unsynced;

    /** Whether a batch was synced and no commit says so yet. */
    private boolean unnoted;

    /** Whether a failed write may have left bytes after the last commit. */
    private boolean ragged;

    /** Once a roll has begun, its file may exist, and then nothing more may go into the old segment. */
    private boolean rollDue;

    SegmentWriter(Parts parts, Recovery recovery, long epoch, ByteBuffer buffer) {
        this.disk = parts.disk();
        this.identity = parts.identity();
        this.catalog = parts.catalog();
        this.syncs = parts.syncs();
        this.segmentSize = parts.config().segmentSize();
        this.records = new RecordWriter(buffer);
        this.state = recovery.state;
        this.epoch = epoch;
        this.position = recovery.position;
        this.latest = recovery.latest;
        this.rollDue = recovery.kept == 0 || !recovery.damage.isEmpty();
        this.fullSize = segmentSize;
    }

    /**
     * Cuts the last segment's torn tail, and makes the rest durable. After a failed sync the system may still show bytes
     * that it will never write, so whatever is not known to be synced is written again.
     */
    void reopen(Segment last, Recovery recovery, ByteBuffer scratch) throws IOException {
        Disk.File opened = disk.write(last.name());
        file = opened;
        first = last.first();
        size = recovery.kept;
        opened.truncate(size);
        catalog.grow(size - last.size());
        if (latest != 0) {
            catalog.fillInTimes(latest);
        }
        for (long at = recovery.synced; at < size; at += scratch.capacity()) {
            RecordReader.copy(opened, at, scratch.clear(), (int) Math.min(scratch.capacity(), size - at));
            opened.write(scratch.flip(), at);
        }
        syncs.run(opened::sync);
        synced = size;
    }

    long first() {
        return first;
    }

    boolean hasEvents() {
        return position > first;
    }

    boolean isUnsynced() {
        return unsynced;
    }

    void append(Batch batch, EventSource events) throws IOException {
        if (rollDue || size >= fullSize) {
            roll();
        }
        begin();
        long newLatest = Math.max(latest, records.events(events, batch.from(), batch.to()));
        records.state(batch.changes());
        commit(batch.to(), newLatest);
        batch.changes().forEach(state::put);
        unsynced = true;
    }

    void sync() {
        if (file != null && synced < size) {
            syncs.run(file::sync);
            synced = size;
            unnoted = unsynced;
            unsynced = false;
        }
    }

    /** Records how far the segment is synced, so that later damage to its last batch is not taken for a torn tail. */
    void noteSync() throws IOException {
        if (unnoted && !rollDue) {
            begin();
            commit(position, latest);
        }
    }

    /** Starts a new segment with a copy of the state. It replaces a segment that has no events. */
    void roll() throws IOException {
        rollDue = true;
        if (ragged) {
            Objects.requireNonNull(file).truncate(size);
            syncs.run(file::sync);
            ragged = false;
        }
        sync();
        Disk.File next = disk.write(Names.UNFINISHED);
        try {
            writeStart(next);
            syncs.run(next::sync);
            disk.rename(Names.UNFINISHED, Names.segment(position));
            syncs.run(disk::sync);
        } catch (IOException | SyncFailure e) {
            try (next) {
                throw e;
            }
        }
        Disk.File previous = file;
        catalog.add(new Segment(position, latest, records.offset()), size);
        file = next;
        first = position;
        size = records.offset();
        synced = size;
        fullSize = size + segmentSize;
        rollDue = false;
        unnoted = false;
        if (previous != null) {
            previous.close();
        }
    }

    void close() throws IOException {
        Disk.File last = file;
        file = null;
        if (last != null) {
            last.close();
        }
    }

    private void writeStart(Disk.File next) throws IOException {
        next.truncate(0);
        next.write(new Header(identity, position, latest).bytes(), 0);
        records.moveTo(next, identity.markerOf(position), Header.SIZE);
        state.forgetOldEpochs(catalog.oldest());
        state.writeTo(records);
        // The file gets its name only after its sync, so this commit may vouch for itself.
        records.commit(new Commit(epoch, position, latest, records.offset() + Records.OVERHEAD + Commit.SIZE));
    }

    private void begin() throws IOException {
        Disk.File target = Objects.requireNonNull(file);
        if (ragged) {
            target.truncate(size);
        }
        ragged = true;
        records.moveTo(target, identity.markerOf(first), size);
    }

    private void commit(long newPosition, long newLatest) throws IOException {
        records.commit(new Commit(epoch, newPosition, newLatest, synced));
        catalog.grow(records.offset() - size);
        size = records.offset();
        position = newPosition;
        latest = newLatest;
        state.endEpoch(epoch, position);
        ragged = false;
        unnoted = false;
    }
}
