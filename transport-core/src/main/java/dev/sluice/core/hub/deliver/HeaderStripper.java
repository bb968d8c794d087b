package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;

/** Takes the headers out of one subscription's events as they are sent, for a client from before headers. */
final class HeaderStripper {
    private final EventLog log;

    /** The bytes before this position go out as they are. An event starts here. */
    private long plainUntil;

    HeaderStripper(EventLog log) {
        this.log = log;
    }

    /** Adds the next piece of the first range to a write, and says how many bytes of the log that covers. */
    int write(int id, Ranges ranges, WriteComposer out) {
        long start = ranges.start();
        plainUntil = ranges.isBegun() ? plainUntil : start;
        long stop = Math.min(ranges.end(), start + Wire.MAX_FRAME);
        while (plainUntil < stop && !Envelope.hasHeaders(log.page(plainUntil), log.offset(plainUntil))) {
            plainUntil = log.endOf(plainUntil);
        }
        if (plainUntil > start) {
            return out.events(id, start, (int) (plainUntil - start));
        }
        ByteBuffer page = log.page(start);
        long lengths = page.getLong(log.offset(start));
        out.copy(id, Envelope.headWithoutHeaders(page, log.offset(start)));
        plainUntil = log.endOf(start);
        return Envelope.size(lengths) - Envelope.payloadLength(lengths);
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
