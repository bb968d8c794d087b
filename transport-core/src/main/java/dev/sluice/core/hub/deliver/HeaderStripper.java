package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.GapRecord;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;

/**
 * Takes the headers out of one subscription's events as they are sent, for a client from before headers. For a client from
 * before bridges it also puts a frame in the place of each bridge's gap.
 */
final class HeaderStripper {
    private final EventLog log;
    private final boolean keepsHeaders;

    /** The bytes before this position go out as they are. An event starts here. */
    private long plainUntil;

    /** How many of the first range's events lie before that position. */
    private long passed;

    HeaderStripper(EventLog log, boolean keepsHeaders) {
        this.log = log;
        this.keepsHeaders = keepsHeaders;
    }

    /**
     * Adds the next piece of the first range to a write, and says how many bytes of the log that covers.
     *
     * @param count how many events the subscription has had before that range
     */
    int write(int id, Ranges ranges, long count, WriteComposer out) {
        long start = ranges.start();
        if (!ranges.isBegun()) {
            plainUntil = start;
            passed = 0;
        }
        long stop = Math.min(ranges.end(), start + Wire.MAX_FRAME);
        while (plainUntil < stop && isPlain(log.page(plainUntil), log.offset(plainUntil))) {
            pass();
        }
        if (plainUntil > start) {
            return out.events(id, start, (int) (plainUntil - start));
        }
        ByteBuffer page = log.page(start);
        int at = log.offset(start);
        pass();
        if (GapRecord.isGap(page, at)) {
            out.control(new Replies.GapFrame(id, plainUntil, count + passed));
        } else {
            out.copy(id, Envelope.headWithoutHeaders(page, at));
        }
        long lengths = page.getLong(at);
        return Envelope.size(lengths) - Envelope.payloadLength(lengths);
    }

    private boolean isPlain(ByteBuffer page, int at) {
        return !GapRecord.isGap(page, at) && (keepsHeaders || !Envelope.hasHeaders(page, at));
    }

    private void pass() {
        plainUntil = log.endOf(plainUntil);
        passed++;
    }

    /** Takes the headers out of the events before a buffer's position. The last of them may lack part of its payload. */
    static void stripAll(ByteBuffer events) {
        int kept = 0;
        for (int at = 0, end; at < events.position(); at = end) {
            long lengths = events.getLong(at);
            end = Math.min(events.position(), at + Envelope.size(lengths));
            int from = at;
            if (Envelope.hasHeaders(events, at)) {
                ByteBuffer head = Envelope.headWithoutHeaders(events, at);
                events.put(kept, head, 0, head.remaining());
                kept += head.remaining();
                from += Envelope.size(lengths) - Envelope.payloadLength(lengths);
            }
            events.put(kept, events, from, end - from);
            kept += end - from;
        }
        events.position(kept);
    }
}
