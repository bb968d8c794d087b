package dev.sluice.core.hub.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Finds where a store ends and what its state is there, by reading its last segment. It changes nothing.
 *
 * <p>A power cut can leave holes in what was not synced, so past the synced bytes the store ends with the last whole
 * batch before the first bad record. A bad record within the synced bytes is damage, and reading goes on after it.
 */
final class Recovery {
    final State state = new State();

    /** Where the log ends. */
    long position;

    /** The latest time of any event, or zero. */
    long latest;

    /** The epoch of the last run, or zero. */
    long epoch;

    /** The bytes of the last segment that are known to be durable. */
    long synced;

    /** The bytes of the last segment to keep. The rest is a torn tail. */
    long kept;

    /** The offsets at which the last segment is damaged. */
    final List<Long> damage = new ArrayList<>();

    private final Disk disk;
    private final Identity identity;
    private final ByteBuffer window;

    private Recovery(Disk disk, Identity identity, ByteBuffer window) {
        this.disk = disk;
        this.identity = identity;
        this.window = window;
    }

    static Recovery of(Disk disk, Identity identity, List<Segment> segments, ByteBuffer window) throws IOException {
        var recovery = new Recovery(disk, identity, window);
        int last = segments.size() - 1;
        if (last < 0 || recovery.replay(segments.get(last)) || last == 0) {
            return recovery;
        }
        // The last segment's copy of the state is not whole, so the one before it must help out.
        recovery = new Recovery(disk, identity, window);
        recovery.replay(segments.get(last - 1));
        recovery.state.forgetSessions();
        recovery.replay(segments.get(last));
        return recovery;
    }

    /** Tells what was wrong with the last segment. */
    void report(Segment last, Consumer<String> log) {
        String where = last.name() + " in the store " + disk.describe();
        for (long offset : damage) {
            log.accept(where + " is damaged at offset " + offset + "; subscriptions get a gap for any events there");
        }
        if (kept < last.size()) {
            log.accept("Cut a torn tail of " + (last.size() - kept) + " bytes from " + where + ", at offset " + kept);
        }
    }

    /** Returns whether the state at the segment's start was all there. */
    private boolean replay(Segment segment) throws IOException {
        try (Disk.Source file = disk.read(segment.name())) {
            var records = new RecordReader(file, identity.markerOf(segment.first()), window);
            synced = lastSynced(records);
            position = segment.first();
            latest = segment.latestBefore() == Long.MAX_VALUE ? latest : segment.latestBefore();
            kept = 0;
            damage.clear();
            records.moveTo(Header.SIZE);
            return replay(records);
        }
    }

    private boolean replay(RecordReader records) throws IOException {
        var changes = new LinkedHashMap<StateKey, byte[]>();
        boolean whole = false;
        long eventsEnd = position;
        while (records.next() && (records.skipped() == 0 || records.offset() <= synced)) {
            ByteBuffer bytes = records.bytes();
            int body = records.body();
            if (records.skipped() > 0) {
                onDamage(records, changes);
            }
            if (records.type() == Records.STATE) {
                byte[] value = new byte[records.length() - StateKey.SIZE];
                bytes.get(body + StateKey.SIZE, value);
                changes.put(StateKey.read(bytes, body), value);
            } else if (records.type() == Records.EVENT) {
                eventsEnd = records.eventEnd();
            } else if (records.type() == Records.COMMIT) {
                whole |= damage.isEmpty();
                apply(changes, records.commit());
                kept = records.end();
            }
        }
        if (kept < synced) {
            // Damage ran from the synced bytes into the rest. Nothing synced is cut.
            damage.add(records.offset() - records.skipped());
            state.forgetSessions();
            position = Math.max(position, eventsEnd);
            kept = synced;
        }
        return whole;
    }

    private void onDamage(RecordReader records, Map<StateKey, byte[]> changes) throws IOException {
        damage.add(records.offset() - records.skipped());
        if (!records.skippedOneEvent()) {
            changes.forEach(state::put);
            changes.clear();
            state.forgetSessions();
        }
    }

    private void apply(Map<StateKey, byte[]> changes, Commit commit) {
        changes.forEach(state::put);
        changes.clear();
        epoch = commit.epoch();
        position = commit.position();
        latest = commit.latest();
        state.endEpoch(epoch, position);
    }

    /** Reads back from the end in growing steps until it meets a commit. The last one knows the most. */
    private static long lastSynced(RecordReader records) throws IOException {
        long synced = 0;
        for (long back = RecordReader.BUFFER_SIZE, from = records.size();
                synced == 0 && from > Header.SIZE;
                back *= 4) {
            from = Math.max(Header.SIZE, records.size() - back);
            records.moveTo(from);
            while (records.next(Records.COMMIT)) {
                synced = records.commit().synced();
            }
        }
        return synced;
    }
}
