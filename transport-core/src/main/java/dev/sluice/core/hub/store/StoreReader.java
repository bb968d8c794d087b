package dev.sluice.core.hub.store;

import dev.sluice.core.wire.Envelope;
import dev.sluice.syntax.Text;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Reads a store's events in bounded pieces, and finds them by position or time. It belongs to the reading thread. */
public final class StoreReader {
    /** A read ends after looking at this much of the log, or for this long, so that all readers get their turns. */
    private static final long SCAN_BYTES = 1 << 20;

    private static final long SCAN_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int EVENTS_PER_CLOCK_CHECK = 16;

    private final Parts parts;
    private final ByteBuffer window;
    private final LongSupplier nanoTime;
    private final int maxEventSize;
    private final byte[] tag = new byte[Text.MAX_TAG_BYTES];

    StoreReader(Parts parts, ByteBuffer window, LongSupplier nanoTime, int maxEventSize) {
        this.parts = parts;
        this.window = window;
        this.nanoTime = nanoTime;
        this.maxEventSize = maxEventSize;
    }

    /**
     * Appends the wanted events after a place to a buffer, in the form in which they are delivered. Only an event that
     * is larger than all of the buffer's room is split. A buffer without room just checks the place.
     *
     * @param limit a stored position after the place, at which to stop
     * @throws IOException if a file cannot be opened just now; a file that is missing or unreadable is a loss instead
     */
    public Piece read(Place from, long limit, TagFilter filter, ByteBuffer out) throws IOException {
        List<Segment> segments = parts.catalog().segments();
        int index = Catalog.last(segments, segment -> segment.first() <= from.position());
        if (index < 0) {
            return lost(0, from.position(), Place.at(parts.catalog().oldest()), Piece.Loss.EXPIRED);
        }
        Segment segment = segments.get(index);
        if (from.isInsideEvent()) {
            return readRest(segment, from, out);
        }
        long end = index + 1 < segments.size()
                ? Math.min(limit, segments.get(index + 1).first())
                : limit;
        try (Disk.Source file = new SalvagingFile(parts.disk(), segment.name())) {
            var records = new RecordReader(file, parts.identity().markerOf(segment.first()), window);
            if (from.segment() == segment.first()) {
                records.moveTo(from.offset());
            } else if (from.position() > segment.first()) {
                records.moveAfter(commit -> commit.position() <= from.position());
            }
            return readEvents(records, segment, from.position(), end, filter, out);
        }
    }

    /**
     * Finds the position after which the first event comes whose time is at least this. Events that are lost just before
     * that one may have been as late, so they come after the position too.
     *
     * @param limit a stored position at which to stop
     * @return -1 if retention has deleted such events
     */
    public long find(long millis, long limit) throws IOException {
        List<Segment> segments = parts.catalog().segments();
        int index = Catalog.last(segments, segment -> segment.latestBefore() < millis);
        if (index < 0) {
            long oldest = parts.catalog().oldest();
            return oldest == 0 ? 0 : -1;
        }
        Segment segment = segments.get(index);
        long position = segment.first();
        try (Disk.Source file = new SalvagingFile(parts.disk(), segment.name())) {
            var records = new RecordReader(file, parts.identity().markerOf(segment.first()), window);
            Commit passed = records.moveAfter(commit -> commit.latest() < millis);
            position = passed != null ? passed.position() : position;
            while (records.next()) {
                boolean isEvent = records.type() == Records.EVENT;
                if (isEvent || records.type() == Records.COMMIT) {
                    if ((isEvent ? records.eventMillis() : records.commit().latest()) >= millis) {
                        break;
                    }
                    position = isEvent ? records.eventEnd() : records.commit().position();
                }
            }
        }
        return Math.min(position, limit);
    }

    private Piece readEvents(
            RecordReader records, Segment segment, long from, long end, TagFilter filter, ByteBuffer out)
            throws IOException {
        long deadline = nanoTime.getAsLong() + SCAN_NANOS;
        long position = from;
        long intactTo = records.end();
        int events = 0;
        for (int seen = 1; position < end && position - from < SCAN_BYTES; ) {
            if (!records.next(Records.EVENT)) {
                return damaged(events, segment, intactTo, position, Place.at(end));
            }
            long eventEnd = records.eventEnd();
            int size = records.length();
            if (eventEnd > position) {
                if (eventEnd - size < position) {
                    return lost(events, position, Place.at(eventEnd), Piece.Loss.MISPLACED);
                }
                if (eventEnd - size > position) {
                    return damaged(events, segment, intactTo, position, Place.at(Math.min(end, eventEnd - size)));
                }
                if (isWanted(records, filter)) {
                    if (isTooLarge(records, segment)) {
                        return lost(events, position, Place.at(eventEnd), Piece.Loss.UNREADABLE);
                    }
                    if (size > out.remaining()) {
                        var before = new Place(position, segment.first(), records.offset(), 0, size);
                        return events > 0 || !out.hasRemaining()
                                ? whole(events, before)
                                : readRest(segment, before, out);
                    }
                    records.copyBody(out);
                    events++;
                }
                position = eventEnd;
            }
            intactTo = records.end();
            if (position > from && seen++ % EVENTS_PER_CLOCK_CHECK == 0 && nanoTime.getAsLong() - deadline > 0) {
                break;
            }
        }
        return whole(events, new Place(position, segment.first(), records.end(), 0, 0));
    }

    /** Reads on in an event whose checksum has been verified. */
    private Piece readRest(Segment segment, Place from, ByteBuffer out) throws IOException {
        int step = Math.min(out.remaining(), from.size() - from.done());
        long end = from.position() + from.size();
        try (Disk.Source file = parts.disk().read(segment.name())) {
            RecordReader.copy(file, from.offset() + Records.BODY + from.done(), out, step);
        } catch (NoSuchFileException | EOFException gone) {
            return damaged(0, segment, from.offset(), from.position(), Place.at(end));
        }
        return from.done() + step < from.size()
                ? whole(0, new Place(from.position(), from.segment(), from.offset(), from.done() + step, from.size()))
                : whole(1, new Place(end, from.segment(), from.offset() + Records.OVERHEAD + from.size(), 0, 0));
    }

    private boolean isWanted(RecordReader records, TagFilter filter) {
        long lengths = records.bytes().getLong(records.body());
        int length = Envelope.tagLength(lengths);
        records.bytes().get(records.body() + Envelope.tagOffset(lengths), tag, 0, length);
        return filter.wants(tag, length);
    }

    /** Clients close a connection on which an event comes that is larger than the hub said. */
    private boolean isTooLarge(RecordReader records, Segment segment) {
        int size = Envelope.payloadLength(records.bytes().getLong(records.body()));
        if (size > maxEventSize) {
            warn(
                    segment,
                    records.offset(),
                    "has an event of " + size + " bytes, and maxEventSize is now " + maxEventSize);
        }
        return size > maxEventSize;
    }

    private Piece damaged(int events, Segment segment, long offset, long from, Place next) {
        long oldest = parts.catalog().oldest();
        if (from < oldest) {
            return lost(events, from, Place.at(oldest), Piece.Loss.EXPIRED);
        }
        warn(
                segment,
                offset,
                "is damaged or incomplete, or the next segment is missing: " + (next.position() - from)
                        + " bytes of events are lost");
        return lost(events, from, next, Piece.Loss.UNREADABLE);
    }

    private void warn(Segment segment, long offset, String what) {
        parts.listener()
                .onWarning("A subscription gets a gap, since " + segment.name() + " in the store "
                        + parts.disk().describe() + ", from offset " + offset + ", " + what);
    }

    private static Piece whole(int events, Place next) {
        return new Piece(events, next, null, next.position());
    }

    private static Piece lost(int events, long from, Place next, Piece.Loss loss) {
        return new Piece(events, next, loss, from);
    }
}
