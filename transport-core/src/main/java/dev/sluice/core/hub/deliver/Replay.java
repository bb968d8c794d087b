package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.store.Piece;
import dev.sluice.core.hub.store.Place;
import dev.sluice.core.hub.store.StoreReader;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.Features;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One subscription's reading of the store: where it has got to, and the one read that it may have under way. */
final class Replay {
    private final HubSubscription subscription;

    /** Where the last read ended, which spares the next one a search. */
    private @Nullable Place place;

    private @Nullable Lookup lookup;
    private StoreReads.@Nullable Read underWay;

    Replay(HubSubscription subscription) {
        this.subscription = subscription;
    }

    /** Makes this the next read. Until it is done, the subscription has no answer and must send nothing. */
    void lookUp(Lookup first) {
        lookup = first;
    }

    boolean isLookingUp() {
        return lookup != null;
    }

    boolean isReading() {
        return underWay != null;
    }

    /** Whether the first part of an event has been sent, and its rest has not. */
    boolean isInsideEvent() {
        return place != null && place.isInsideEvent();
    }

    /** Forgets its place, and will ignore what the read under way returns. */
    void reset() {
        place = null;
        underWay = null;
    }

    /** Forgets everything, at a new connection. */
    void restart() {
        reset();
        lookup = null;
    }

    /** Starts the lookup, if one is due. */
    StoreReads.@Nullable Read startLookup() {
        Lookup due = lookup;
        if (due == null) {
            return null;
        }
        return start((reader, out) -> due.query.run(reader, out.limit(0)), (piece, bytes) -> {
            lookup = null;
            due.answer.accept(piece);
        });
    }

    /**
     * Starts reading the subscription's events between two positions.
     *
     * @param room about how many bytes to read at most
     * @param send takes what was read, in the form in which this client gets it
     */
    StoreReads.Read startRead(long from, long limit, long room, BiConsumer<Piece, ByteBuffer> send) {
        Place start = place != null && place.position() == from ? place : Place.at(from);
        TagFilter filter = subscription.filter();
        boolean strips = !subscription.owner().identity().has(Features.HEADERS) && !start.isInsideEvent();
        int size = (int) Math.max(Envelope.MAX_HEAD, Math.min(room, StoreReads.PIECE_BYTES));
        Query query = (reader, out) -> {
            Piece piece = reader.read(start, limit, filter::accepts, out.limit(size));
            if (piece.loss() != null && piece.events() == 0) {
                out.position(0);
            } else if (strips) {
                HeaderStripper.stripAll(out);
            }
            return piece;
        };
        return start(query, (piece, bytes) -> {
            place = piece.loss() == null ? piece.next() : piece.events() == 0 ? place : null;
            send.accept(piece, bytes);
        });
    }

    private StoreReads.Read start(Query query, BiConsumer<Piece, ByteBuffer> then) {
        var read = new StoreReads.Read() {
            @Override
            public Piece run(StoreReader reader, ByteBuffer out) throws IOException {
                return query.run(reader, out);
            }

            @Override
            public void finish(@Nullable Piece piece, ByteBuffer bytes) {
                // Rules that have changed during the read reset the replay here.
                subscription.owner().access();
                if (underWay == this) {
                    underWay = null;
                    if (piece != null && subscription.isAttached()) {
                        then.accept(piece, bytes);
                    }
                }
                subscription.owner().enqueue(subscription);
            }
        };
        underWay = read;
        return read;
    }

    /** Work for the store's reading thread. */
    @FunctionalInterface
    interface Query {
        Piece run(StoreReader reader, ByteBuffer out) throws IOException;
    }

    /**
     * Finds out in the store where a subscription starts.
     *
     * @param query gets a buffer without room
     * @param answer takes the outcome on the writer loop
     */
    record Lookup(Query query, Consumer<Piece> answer) {}
}
