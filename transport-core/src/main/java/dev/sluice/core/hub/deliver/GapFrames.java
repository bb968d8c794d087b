package dev.sluice.core.hub.deliver;

import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.GapRecord;
import dev.sluice.core.wire.Replies;
import java.nio.ByteBuffer;

/** Sends bridges' gaps to a client from before bridges, which can only be told that its count has risen. */
final class GapFrames {
    private GapFrames() {}

    /**
     * Adds events to a write, with a frame in the place of each gap. The last event may lack part of its payload.
     *
     * @param count how many events the subscription has had before these
     */
    static void copy(int id, ByteBuffer events, long count, WriteComposer out) {
        int from = events.position();
        long passed = count;
        for (int at = from, end; at < events.limit(); at = end) {
            end = at + Envelope.size(events.getLong(at));
            passed++;
            if (GapRecord.isGap(events, at)) {
                out.copy(id, events.slice(from, at - from));
                out.control(new Replies.GapFrame(id, events.getLong(at + Envelope.END), passed));
                from = end;
            }
        }
        out.copy(id, events.slice(from, events.limit() - from));
    }
}
