package dev.sluice.core.hub.deliver;

import dev.sluice.Gap;
import dev.sluice.core.hub.store.Piece;
import dev.sluice.core.hub.store.Place;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gives out one event's bytes in pieces, from the ring while that has them, and otherwise from the store. */
final class EventBytes {
    private final RetainedLog log;
    private final long start;
    private final int size;
    private @Nullable ByteBuffer loaded;

    /** Where the store has the bytes after the loaded ones. */
    private @Nullable Place rest;

    private Gap.@Nullable Cause gone;
    private boolean reading;
    private int done;

    EventBytes(RetainedLog log, long start, int size) {
        this.log = log;
        this.start = start;
        this.size = size;
    }

    /** Takes the next bytes as the store gave them, and the place after those. */
    EventBytes load(ByteBuffer bytes, Place next) {
        loaded = bytes;
        rest = next;
        return this;
    }

    /** Says whether there are bytes to take now. If not, the event is {@link #gone}, or the task is run when that changes. */
    boolean prepare(Runnable wake) {
        if ((loaded != null && loaded.hasRemaining()) || start >= log.ring.tail()) {
            return true;
        }
        if (!log.hasStore()) {
            gone = Gap.Cause.OVERRUN;
        } else if (!reading && gone == null) {
            reading = true;
            // The store checks an event before it gives out any of it, so it cannot begin in the middle.
            done = rest == null ? 0 : done;
            int wanted = Math.min(size - done, RetainedLog.PIECE_BYTES);
            log.read(rest == null ? Place.at(start) : rest, start + size, null, wanted, (piece, bytes) -> {
                onRead(piece, bytes);
                wake.run();
            });
        }
        return false;
    }

    /** How many bytes have been taken. It goes back to zero if the ring drops the event halfway. */
    int done() {
        return done;
    }

    boolean isFinished() {
        return done == size;
    }

    /** Why the event is not to be had, if it is not. */
    Gap.@Nullable Cause gone() {
        return gone;
    }

    /** Lends the next bytes, at most this many, right after {@link #prepare} has said that there are some. */
    ByteBuffer take(int most) {
        ByteBuffer piece;
        if (loaded != null && loaded.hasRemaining()) {
            piece = loaded.slice(loaded.position(), Math.min(most, loaded.remaining()));
            loaded.position(loaded.position() + piece.remaining());
        } else {
            long at = start + done;
            piece = log.ring
                    .page(at)
                    .slice(log.ring.offset(at), Math.min(most, Math.min(size - done, log.ring.span(at))));
        }
        done += piece.remaining();
        return piece;
    }

    private void onRead(Piece piece, ByteBuffer bytes) {
        reading = false;
        if (piece.loss() == null) {
            load(bytes, piece.next());
        } else {
            gone = piece.loss() == Piece.Loss.EXPIRED ? Gap.Cause.OVERRUN : Gap.Cause.UNREADABLE;
        }
    }
}
