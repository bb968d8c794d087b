package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;

/** Neighbouring events of one block of the log that the same subscriptions want. The router uses one again and again. */
final class Streak {
    /** Within what a subscription with a usual window sends as one range. */
    private static final int MAX_BYTES = 32 * 1024;

    private final EventLog log;

    long start;
    long end;
    int events;
    long payloadBytes;

    Streak(EventLog log) {
        this.log = log;
    }

    /** Becomes the event at a position, and those after it that start before the stop and whose tags start alike. */
    void collect(long position, long stop, TagStart alike) {
        long blockEnd = (log.blockOf(position) + 1) << log.blockShift();
        ByteBuffer page = log.page(position);
        int first = log.offset(position);
        int last = first + (int) Math.min(MAX_BYTES, Math.min(Math.min(stop, blockEnd) - position, log.span(position)));
        int at = first;
        int count = 0;
        long payloads = 0;
        do {
            long lengths = page.getLong(at);
            count++;
            payloads += Envelope.payloadLength(lengths);
            at += Envelope.size(lengths);
        } while (at < last && alike.covers(page, at));
        start = position;
        end = position + (at - first);
        events = count;
        payloadBytes = payloads;
    }
}
