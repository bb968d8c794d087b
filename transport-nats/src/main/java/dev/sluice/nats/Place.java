package dev.sluice.nats;

import dev.sluice.Delivery;
import dev.sluice.Gap;
import dev.sluice.SubscribeOptions;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Position;
import dev.sluice.runtime.Deadline;
import io.nats.client.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How far a subscription has been told about the stream. Only this posts to its queue, so no loss goes without a gap. */
final class Place {
    /** A new leader may need a moment to apply what the last one had confirmed. */
    private static final Duration CATCH_UP = Duration.ofSeconds(5);

    private final DeliveryQueue queue;
    private final Selection selection;
    private Position position;
    private @Nullable Deadline aheadUntil;
    private boolean started;

    /** Any thread may make one. It throws an {@link IllegalArgumentException} if the cursor is none. */
    Place(DeliveryQueue queue, Selection selection) {
        this.queue = queue;
        this.selection = selection;
        SubscribeOptions options = queue.options();
        this.position = options.startTime().isPresent()
                ? Position.NONE
                : options.cursor().map(Cursors::parse).orElse(Position.NONE);
    }

    long epoch() {
        return position.epoch();
    }

    long sequence() {
        return position.offset();
    }

    /** The time to start at, until a consumer has turned that into a position. */
    Optional<Instant> startTime() {
        return started ? Optional.empty() : queue.options().startTime();
    }

    /** Takes the position that a consumer found for the start time. */
    void startAt(long sequence, Instant time, StreamView stream) {
        started = true;
        if (stream.dropped() > 0 && sequence <= stream.dropped() && time.isBefore(Instant.now())) {
            jump(new Gap(Gap.Cause.CURSOR_TOO_OLD, OptionalLong.empty()), stream.epoch(), sequence);
        } else {
            moveTo(stream.epoch(), sequence);
        }
    }

    /** Moves to the nearest place that the stream has, and says whether it could tell yet where that is. */
    boolean settleIn(StreamView stream) {
        Gap replaced = new Gap(started ? Gap.Cause.HUB_RESTARTED : Gap.Cause.OTHER_HUB, OptionalLong.empty());
        if (position.equals(Position.NONE)) {
            moveTo(stream.epoch(), queue.options().isFromStart() ? stream.dropped() : stream.last());
        } else if (epoch() != stream.epoch()) {
            jump(replaced, stream.epoch(), stream.dropped());
        } else if (sequence() < stream.dropped()) {
            Gap.Cause cause = started ? Gap.Cause.OVERRUN : Gap.Cause.CURSOR_TOO_OLD;
            jump(selection.gap(cause, stream.dropped() - sequence()), epoch(), stream.dropped());
        } else if (sequence() <= stream.last()) {
            moveTo(epoch(), sequence());
        } else {
            aheadUntil = aheadUntil == null ? Deadline.after(CATCH_UP) : aheadUntil;
            if (aheadUntil.leftNanos() > 0) {
                return false;
            }
            // The servers have lost the stream's end, and will use its sequence numbers again.
            jump(replaced, epoch(), stream.last());
        }
        aheadUntil = null;
        started = true;
        return true;
    }

    /** Whether only a newer view of the stream can tell if what lies before an arrival was filtered out or lost. */
    boolean needsView(long sequence, @Nullable Message message) {
        return selection.isFiltered() && lastSkipped(sequence, message) > sequence();
    }

    /**
     * Goes on to a message, or with null to a place up to which the consumer found none.
     *
     * @param dropped what {@link StreamView#dropped} was after it arrived, if it {@linkplain #needsView needs that}
     */
    void advance(long sequence, @Nullable Message message, long dropped) {
        if (sequence <= sequence()) {
            return;
        }
        long skipped = lastSkipped(sequence, message);
        long lost = selection.isFiltered() ? Math.min(skipped, dropped) : skipped;
        if (lost > sequence()) {
            jump(selection.gap(Gap.Cause.OVERRUN, lost - sequence()), epoch(), lost);
        }
        Delivery delivery = message == null ? null : selection.deliveryOf(message, epoch());
        if (message != null && delivery instanceof NatsEvent event) {
            position = event.position();
            queue.post(event, NatsEvent.costOf(message), position);
        } else if (message != null && delivery instanceof Gap gap) {
            GapMark mark = selection.markIn(message);
            position = new Position(epoch(), sequence);
            queue.post(gap, mark == null ? "" : mark.via(), position);
        } else {
            moveTo(epoch(), sequence);
        }
    }

    /** Goes on to a mark that the filter has kept from the consumer. */
    void advanceToMark(long sequence, GapMark mark, long dropped) {
        if (sequence > sequence()) {
            advance(sequence - 1, null, dropped);
            position = new Position(epoch(), sequence);
            queue.post(mark.gap(), mark.via(), position);
        }
    }

    private static long lastSkipped(long sequence, @Nullable Message message) {
        return message == null ? sequence : sequence - 1;
    }

    private void jump(Gap gap, long epoch, long sequence) {
        position = new Position(epoch, sequence);
        queue.post(gap, position);
    }

    private void moveTo(long epoch, long sequence) {
        position = new Position(epoch, sequence);
        queue.advance(position);
    }
}
