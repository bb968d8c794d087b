package dev.sluice.core.hub.deliver;

import dev.sluice.Gap;
import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.core.hub.store.Piece;
import dev.sluice.core.hub.store.Place;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds where a subscription starts, and whether a gap comes first. */
final class Starts {
    private final long epoch;
    private final Parts parts;
    private final EventLog log;
    private final History history;

    Starts(long epoch, Parts parts) {
        this.epoch = epoch;
        this.parts = parts;
        this.log = parts.log();
        this.history = parts.history();
    }

    /** The answer as far as memory can tell, or an exception for a cursor that is no place in the log. */
    Replies.Subscribed place(Requests.Subscribe request) {
        return switch (request.start()) {
            case NOW -> new Replies.Subscribed(request.id(), log.head(), null);
            case OLDEST -> new Replies.Subscribed(request.id(), history.oldest(), null);
            case TIME -> placeAtTime(request);
            case CURSOR, RESUME -> placeAtCursor(request);
        };
    }

    /** Starts a subscription at its place. It holds from there at once, even if the answer must wait for the store. */
    void start(
            HubSubscription subscription,
            Requests.Subscribe request,
            Replies.Subscribed place,
            Consumer<Message> send) {
        subscription.start(place.position(), request.count(), request.credit());
        Replay.Query query = queryFor(subscription.filter(), request, place.position());
        if (query == null) {
            send.accept(place);
            return;
        }
        parts.pacing().updateSoon();
        subscription.lookUp(new Replay.Lookup(query, found -> {
            if (found.loss() == Piece.Loss.MISPLACED) {
                subscription.owner().remove(request.id());
                send.accept(new Replies.Rejected(request.id(), Refusals.badCursor(request.cursor())));
            } else {
                Replies.Subscribed answer = corrected(request, place, found);
                subscription.start(answer.position(), request.count(), request.credit());
                send.accept(answer);
            }
        }));
    }

    private Replies.Subscribed placeAtTime(Requests.Subscribe request) {
        long millis = request.cursor().position();
        if (memoryReachesBefore(millis)) {
            return new Replies.Subscribed(request.id(), log.firstAtOrAfter(millis), null);
        }
        boolean dropped = !history.hasStore() && log.tail() > 0;
        return new Replies.Subscribed(request.id(), history.oldest(), dropped ? Gap.Cause.CURSOR_TOO_OLD : null);
    }

    /** Positions go on across the runs of a hub with a store, but those past a run's end were taken back by a crash. */
    private Replies.Subscribed placeAtCursor(Requests.Subscribe request) {
        Cursor cursor = request.cursor();
        long end = cursor.epoch() == epoch ? Long.MAX_VALUE : history.endOf(cursor.epoch());
        if (cursor.position() > end) {
            boolean stored = request.start() == Requests.Start.CURSOR;
            Gap.Cause cause = stored ? Gap.Cause.OTHER_HUB : Gap.Cause.HUB_RESTARTED;
            return new Replies.Subscribed(request.id(), Math.max(end, history.oldest()), cause);
        }
        if (cursor.position() < history.oldest()) {
            return new Replies.Subscribed(request.id(), history.oldest(), Gap.Cause.CURSOR_TOO_OLD);
        }
        if (cursor.position() >= log.tail() && !log.isBoundary(cursor.position())) {
            throw Refusals.badCursor(cursor);
        }
        return new Replies.Subscribed(request.id(), cursor.position(), null);
    }

    /** What the store must be asked before the answer, if anything. */
    private Replay.@Nullable Query queryFor(TagFilter filter, Requests.Subscribe request, long position) {
        long tail = log.tail();
        long head = log.head();
        long millis = request.cursor().position();
        if (request.start() == Requests.Start.TIME && history.hasStore() && !memoryReachesBefore(millis)) {
            return (reader, out) -> {
                long found = reader.find(millis, head);
                return new Piece(0, Place.at(Math.max(found, position)), found < 0 ? Piece.Loss.EXPIRED : null, found);
            };
        }
        return position >= tail ? null : (reader, out) -> reader.read(Place.at(position), tail, filter::accepts, out);
    }

    private Replies.Subscribed corrected(Requests.Subscribe request, Replies.Subscribed place, Piece found) {
        long next = found.next().position();
        boolean expired = found.loss() == Piece.Loss.EXPIRED || next < history.oldest();
        Gap.Cause cause = found.loss() == Piece.Loss.UNREADABLE
                ? Gap.Cause.UNREADABLE
                : expired && request.start() != Requests.Start.OLDEST ? Gap.Cause.CURSOR_TOO_OLD : null;
        // The store may hold less than the memory does.
        long position = found.loss() == Piece.Loss.EXPIRED ? Math.min(next, log.tail()) : next;
        return new Replies.Subscribed(
                place.id(), Math.max(position, history.oldest()), place.gap() != null ? place.gap() : cause);
    }

    private boolean memoryReachesBefore(long millis) {
        return log.tail() < log.head() && log.millisOf(log.tail()) < millis;
    }
}
