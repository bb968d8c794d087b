package dev.sluice.core.wire;

import dev.sluice.Payload;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * The requests and replies that wait to be written to one connection. Small ones and the chunks of large ones take turns,
 * so that neither kind holds up the other. Not thread-safe.
 */
public final class CallQueue {
    /** How far {@link #compose} may go past its limit. */
    public static final int OVERSHOOT = 2 * Wire.MAX_CONTROL_FRAME;

    private static final int CHUNK_BYTES = 16_000;

    private final Map<Long, CallFrames.Head> heads = new LinkedHashMap<>();
    private final Map<Long, Chunks> bodies = new LinkedHashMap<>();
    private final Consumer<CallFrames.Head> onHead;
    private final LongConsumer onLastChunk;

    /** Makes a queue that tells of each head and each last chunk that it has composed. The listeners may change it. */
    public CallQueue(Consumer<CallFrames.Head> onHead, LongConsumer onLastChunk) {
        this.onHead = onHead;
        this.onLastChunk = onLastChunk;
    }

    /** Adds a request or a reply, without any chunks. */
    public void add(CallFrames.Head head) {
        heads.put(head.id(), head);
    }

    /** Adds the chunks of a payload whose head has been composed. */
    public void addChunks(long id, Payload payload) {
        bodies.put(id, new Chunks(id, payload));
    }

    /** Drops what is left of a call, and says whether that included its head. */
    public boolean remove(long id) {
        bodies.remove(id);
        return heads.remove(id) != null;
    }

    /** Drops everything. */
    public void clear() {
        heads.clear();
        bodies.clear();
    }

    /** Whether nothing waits. */
    public boolean isEmpty() {
        return heads.isEmpty() && bodies.isEmpty();
    }

    /** Writes frames until the buffer's position reaches the limit, or nothing waits. */
    public void compose(ByteBuffer out, int limit) {
        while (!isEmpty() && out.position() < limit) {
            int turnEnd = Math.min(limit, out.position() + CHUNK_BYTES);
            while (!heads.isEmpty() && out.position() < turnEnd) {
                CallFrames.Head head = heads.values().iterator().next();
                heads.remove(head.id());
                head.putFrame(out);
                onHead.accept(head);
            }
            if (!bodies.isEmpty()) {
                putChunk(bodies.values().iterator().next(), out);
            }
        }
    }

    private void putChunk(Chunks body, ByteBuffer out) {
        int length = Math.min(CHUNK_BYTES, body.payload.size() - body.sent);
        int start = Wire.beginFrame(out, CallFrames.CHUNK);
        body.payload.copyTo(body.sent, length, out.putLong(body.id));
        Wire.endFrame(out, start);
        body.sent += length;
        if (body.sent == body.payload.size()) {
            bodies.remove(body.id);
            onLastChunk.accept(body.id);
        }
    }

    private static final class Chunks {
        final long id;
        final Payload payload;
        int sent;

        Chunks(long id, Payload payload) {
            this.id = id;
            this.payload = payload;
        }
    }
}
