package dev.sluice.core.hub.store;

import dev.sluice.core.wire.Envelope;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Composes records in one buffer and writes them in large pieces, allocating nothing. Not thread-safe. */
final class RecordWriter {
    static final int BUFFER_SIZE = 512 * 1024;

    private final ByteBuffer buffer;
    private final ByteBuffer view;
    private final CRC32C crc = new CRC32C();
    private Disk.@Nullable File file;
    private long marker;

    /** The offset in the file of the buffer's first byte. */
    private long base;

    /** Where the bytes start that the checksum has not seen yet. */
    private int unsummed;

    RecordWriter(ByteBuffer buffer) {
        this.buffer = buffer;
        this.view = buffer.duplicate();
    }

    /** Starts at an offset of a segment, and drops whatever was not flushed. */
    void moveTo(Disk.File target, long segmentMarker, long offset) {
        file = target;
        marker = segmentMarker;
        base = offset;
        buffer.clear();
    }

    /** The offset of the next record. */
    long offset() {
        return base + buffer.position();
    }

    /** Adds the events between two positions, and returns the latest of their times, or zero. */
    long events(EventSource source, long from, long to) throws IOException {
        long latest = 0;
        for (long position = from; position < to; ) {
            makeRoom(Records.BODY + Envelope.HEADER);
            int at = buffer.position() + Records.BODY;
            source.get(position, buffer, at, Envelope.HEADER);
            int size = Envelope.size(buffer.getLong(at));
            latest = Math.max(latest, buffer.getLong(at + Envelope.MILLIS));
            begin(Records.EVENT, size);
            buffer.position(at + Envelope.HEADER);
            copy(source, position + Envelope.HEADER, size - Envelope.HEADER);
            end();
            position += size;
        }
        return latest;
    }

    void state(Map<StateKey, byte[]> values) throws IOException {
        for (Map.Entry<StateKey, byte[]> entry : values.entrySet()) {
            state(entry.getKey(), entry.getValue());
        }
    }

    void state(StateKey key, byte[] value) throws IOException {
        int length = StateKey.SIZE + value.length;
        if (length > Records.MAX_SMALL_BODY) {
            throw new IllegalArgumentException("the state of " + key + " takes " + length + " bytes");
        }
        makeRoom(Records.BODY + length);
        begin(Records.STATE, length);
        key.put(buffer);
        buffer.put(value);
        end();
    }

    /** Ends a batch, and writes all of it. */
    void commit(Commit commit) throws IOException {
        makeRoom(Records.BODY + Commit.SIZE);
        begin(Records.COMMIT, Commit.SIZE);
        commit.put(buffer);
        end();
        flush();
    }

    private void copy(EventSource source, long position, int length) throws IOException {
        for (int done = 0, step; done < length; done += step) {
            if (room() == 0) {
                sum();
                flush();
            }
            step = Math.min(length - done, room());
            source.get(position + done, buffer, buffer.position(), step);
            buffer.position(buffer.position() + step);
        }
    }

    private void begin(int type, int length) {
        crc.reset();
        unsummed = buffer.position();
        buffer.putLong(marker ^ offset()).put((byte) type).putInt(length);
    }

    private void end() {
        sum();
        buffer.putInt((int) crc.getValue());
    }

    private void sum() {
        crc.update(view.limit(buffer.position()).position(unsummed));
    }

    /** There is always room left for a checksum. */
    private int room() {
        return buffer.remaining() - Integer.BYTES;
    }

    private void makeRoom(int bytes) throws IOException {
        if (room() < bytes) {
            flush();
        }
    }

    private void flush() throws IOException {
        int length = buffer.position();
        Objects.requireNonNull(file).write(buffer.flip(), base);
        base += length;
        buffer.clear();
        unsummed = 0;
    }
}
