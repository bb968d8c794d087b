package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.LogReader;
import dev.sluice.core.hub.store.Piece;
import dev.sluice.core.hub.store.Place;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Looks for a group's events one after another, in the ring or behind it in the store. */
final class GroupScan {
    private final RetainedLog log;
    private final LogReader reader;
    private final TagFilter filter;
    private final RecentOffers offers;
    private final Runnable wake;

    /** What has been found and the caller has not had yet. What the store has given ends at {@link #readTo}. */
    private final ArrayDeque<Found> ahead = new ArrayDeque<>();

    private Place readTo = Place.at(0);
    private long position;
    private long restarts;
    private boolean reading;

    /** The last argument is run when something has come from the store. */
    GroupScan(RetainedLog log, LogReader reader, TagFilter filter, RecentOffers offers, Runnable wake) {
        this.log = log;
        this.reader = reader;
        this.filter = filter;
        this.offers = offers;
        this.wake = wake;
    }

    /** How far the last call of {@link #next} has looked. */
    long position() {
        return position;
    }

    /** Whether it waits for the store. */
    boolean isReading() {
        return reading;
    }

    /** Finds the first event between two positions. Null means that there is none, or that it needs more time. */
    @Nullable
    Found next(long from, long stop, Slice slice) {
        if (from < position) {
            ahead.clear();
            readTo = Place.at(from);
            restarts++;
        }
        while (!ahead.isEmpty() && ahead.element().end <= from) {
            ahead.remove();
        }
        Found found = ahead.poll();
        position = found != null ? found.end : Math.max(from, readTo.position());
        if (found == null && position < log.ring.tail()) {
            readAhead();
            return null;
        }
        return found != null ? found : searchRing(stop, slice);
    }

    private @Nullable Found searchRing(long stop, Slice slice) {
        position = filter.scan(reader, offers.skip(position, stop), stop, slice, (start, end) -> {
            byte[] tag = Arrays.copyOf(reader.tag(), reader.tagLength());
            ahead.add(new Found(start, end, tag, new EventBytes(log, start, (int) (end - start))));
            return false;
        });
        Found found = ahead.poll();
        position = found != null ? found.end : position;
        return found;
    }

    private void readAhead() {
        if (reading) {
            return;
        }
        reading = true;
        long asked = restarts;
        Place from = position == readTo.position() ? readTo : Place.at(position);
        log.read(from, log.ring.tail(), filter, RetainedLog.PIECE_BYTES, (piece, bytes) -> {
            reading = false;
            if (asked == restarts) {
                onRead(piece, bytes);
            }
            wake.run();
        });
    }

    private void onRead(Piece piece, ByteBuffer bytes) {
        Place next = piece.next();
        for (int at = 0; at < bytes.limit(); ) {
            long lengths = bytes.getLong(at);
            int size = Envelope.size(lengths);
            long end = bytes.getLong(at + Envelope.END);
            byte[] tag = new byte[Envelope.tagLength(lengths)];
            bytes.get(at + Envelope.tagOffset(lengths), tag);
            // Each event gets a copy, so that one which waits for its member does not keep the whole piece.
            byte[] copy = new byte[Math.min(size, bytes.limit() - at)];
            bytes.get(at, copy);
            ByteBuffer loaded = ByteBuffer.wrap(copy);
            ahead.add(new Found(end - size, end, tag, new EventBytes(log, end - size, size).load(loaded, next)));
            at += loaded.remaining();
        }
        if (piece.loss() == Piece.Loss.EXPIRED) {
            // The group learns of that from the oldest position, which also tells it the size.
            readTo = Place.at(piece.lossStart());
        } else if (next.isInsideEvent()) {
            readTo = new Place(next.position() + next.size(), next.segment(), next.offset(), 0, 0);
        } else {
            readTo = next;
            if (piece.loss() != null) {
                ahead.add(new Found(piece.lossStart(), next.position(), new byte[0], null));
            }
        }
    }

    /** An event, or with no bytes a stretch of the store that cannot be read. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Found(long start, long end, byte[] tag, @Nullable EventBytes bytes) {}
}
