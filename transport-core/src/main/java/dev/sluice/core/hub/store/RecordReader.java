package dev.sluice.core.hub.store;

import dev.sluice.core.wire.Envelope;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Walks the intact records of one segment, and steps over whatever else is there. Not thread-safe. */
final class RecordReader {
    static final int BUFFER_SIZE = 128 * 1024;

    private static final int READ_AHEAD = 64 * 1024;

    private final Disk.Source file;
    private final long marker;
    private final long size;
    private final ByteBuffer window;
    private final ByteBuffer view;
    private final CRC32C crc = new CRC32C();
    private long windowStart;
    private int windowLength;

    private long offset;
    private long end = Header.SIZE;
    private long skipped;
    private int type;
    private int length;
    private int checksum;

    RecordReader(Disk.Source file, long marker, ByteBuffer window) throws IOException {
        this.file = file;
        this.marker = marker;
        this.size = file.size();
        this.window = window.clear();
        this.view = window.duplicate();
    }

    long size() {
        return size;
    }

    /** Makes the search for the next record start at an offset. */
    void moveTo(long target) {
        end = target;
    }

    /** Goes to the next intact record, and says whether there is one. */
    boolean next() throws IOException {
        for (long at = end; at + Records.OVERHEAD <= size; at++) {
            if (isMarked(at) && isIntact(at)) {
                skipped = at - end;
                offset = at;
                end = at + Records.OVERHEAD + length;
                load(at, Records.BODY + Math.min(length, Records.MAX_SMALL_BODY));
                return true;
            }
        }
        skipped = Math.max(0, size - end);
        offset = end + skipped;
        end = offset;
        return false;
    }

    /** Goes to the next record of a type, and says whether there is one. */
    boolean next(int wanted) throws IOException {
        while (next()) {
            if (type == wanted) {
                return true;
            }
        }
        return false;
    }

    /** Where the record starts, or the file's end if there is none. */
    long offset() {
        return offset;
    }

    long end() {
        return end;
    }

    /** How many bytes just before {@link #offset} belong to no intact record. */
    long skipped() {
        return skipped;
    }

    int type() {
        return type;
    }

    int length() {
        return length;
    }

    /** Holds the record's body from {@link #body} on, or the start of a long one. */
    ByteBuffer bytes() {
        return window;
    }

    int body() {
        return (int) (offset - windowStart) + Records.BODY;
    }

    Commit commit() {
        return Commit.read(window, body());
    }

    long eventEnd() {
        return window.getLong(body() + Envelope.END);
    }

    long eventMillis() {
        return window.getLong(body() + Envelope.MILLIS);
    }

    /** Appends the body to a buffer. A long one must be read again, and so is checked again. */
    void copyBody(ByteBuffer out) throws IOException {
        if (length <= Records.MAX_SMALL_BODY) {
            out.put(out.position(), window, body(), length).position(out.position() + length);
            return;
        }
        crc.reset();
        crc.update(view.limit(body()).position(body() - Records.BODY));
        copy(file, offset + Records.BODY, out, length);
        crc.update(out.slice(out.position() - length, length));
        if (checksum != (int) crc.getValue()) {
            throw new IOException("the record at offset " + offset + " reads differently each time");
        }
    }

    /** Appends bytes of a file to a buffer. */
    static void copy(Disk.Source file, long from, ByteBuffer out, int count) throws IOException {
        ByteBuffer part = out.slice(out.position(), count);
        file.read(part, from);
        if (part.hasRemaining()) {
            throw new EOFException("the file ends before offset " + (from + count));
        }
        out.position(out.position() + count);
    }

    /** Whether the bytes that were just skipped are one event's record and nothing else. */
    boolean skippedOneEvent() throws IOException {
        if (skipped < Records.OVERHEAD) {
            return false;
        }
        ByteBuffer head = ByteBuffer.allocate(Records.BODY);
        file.read(head, offset - skipped);
        return head.get(Records.TYPE) == Records.EVENT && head.getInt(Records.LENGTH) == skipped - Records.OVERHEAD;
    }

    /**
     * Moves by bisection to just after a commit that passes a test, little before the first that does not, and returns
     * that commit. If it finds none, it moves to the first record and returns null.
     */
    @Nullable
    Commit moveAfter(Predicate<Commit> isEarly) throws IOException {
        Commit passed = null;
        long low = Header.SIZE;
        for (long high = size; high - low > READ_AHEAD; ) {
            long middle = (low + high) >>> 1;
            moveTo(middle);
            if (next(Records.COMMIT) && isEarly.test(commit())) {
                passed = commit();
                low = end;
            } else {
                high = middle;
            }
        }
        moveTo(low);
        return passed;
    }

    private boolean isMarked(long at) throws IOException {
        return window.getLong(load(at, Records.OVERHEAD)) == (marker ^ at);
    }

    private boolean isIntact(long at) throws IOException {
        int index = (int) (at - windowStart);
        type = Byte.toUnsignedInt(window.get(index + Records.TYPE));
        length = window.getInt(index + Records.LENGTH);
        if (length < 0 || at + Records.OVERHEAD + length > size) {
            return false;
        }
        long trailer = at + Records.BODY + length;
        crc.reset();
        for (long from = at; from < trailer; from += READ_AHEAD) {
            int step = (int) Math.min(READ_AHEAD, trailer - from);
            int start = load(from, step + Integer.BYTES);
            crc.update(view.limit(start + step).position(start));
        }
        checksum = window.getInt(load(trailer, Integer.BYTES));
        return checksum == (int) crc.getValue();
    }

    /** Makes sure that the window has these bytes of the file, and returns their index. */
    private int load(long from, int count) throws IOException {
        if (from < windowStart || from + count > windowStart + windowLength) {
            windowStart = from;
            windowLength = 0;
            int wanted = (int) Math.min(size - from, Math.max(count, READ_AHEAD));
            file.read(view.clear().limit(wanted), from);
            // The writer may have cut off a failed write since the size was taken.
            while (view.hasRemaining()) {
                view.put((byte) 0);
            }
            windowLength = wanted;
        }
        return (int) (from - windowStart);
    }
}
