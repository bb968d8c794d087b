package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.io.Link;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Composes one write to a subscriber. Short stretches of the log are copied together; long ones go to the socket from
 * where they lie.
 */
final class WriteComposer {
    private static final int MAX_PARTS = 64;
    private static final int COPY_BELOW = 4096;
    private static final int MAX_FRAME_DATA = Wire.MAX_FRAME - 1 - Integer.BYTES;

    private final EventLog log;
    private final ByteBuffer scratch;
    private final ByteBuffer[] parts = new ByteBuffer[MAX_PARTS];

    /** Views are kept, one for each buffer and place in the write, so that writing allocates nothing. */
    private final @Nullable ByteBuffer[] scratchViews = new ByteBuffer[MAX_PARTS];

    private final Int2ObjectHashMap<ByteBuffer> logViews = new Int2ObjectHashMap<>();

    private int count;
    private int scratchStart;
    private int allowed;
    private int room;
    private int frameStart;
    private int frameId;
    private int frameLeft;
    private long eventBytes;

    WriteComposer(EventLog log, ByteBuffer scratch) {
        this.log = log;
        this.scratch = scratch;
    }

    void begin(int allowance) {
        scratch.clear();
        count = 0;
        scratchStart = 0;
        frameLeft = 0;
        allowed = allowance;
        room = allowance;
    }

    boolean hasRoom() {
        return room > 0 && count < MAX_PARTS - 3;
    }

    void control(Message message) {
        int before = scratch.position();
        message.putFrame(scratch);
        room -= scratch.position() - before;
        frameLeft = 0;
    }

    /** Adds as much of a stretch as fits in one piece, and says how much that was. There must be room. */
    int events(int id, long position, int length) {
        int wanted = Math.min(room, Math.min(length, log.span(position)));
        if (frameLeft == 0 || frameId != id) {
            frameStart = scratch.position();
            frameId = id;
            frameLeft = MAX_FRAME_DATA;
            scratch.putInt(0).put((byte) Wire.DELIVER).putInt(id);
            room -= Wire.FRAME_HEADER + Integer.BYTES;
        }
        int step = Math.min(wanted, frameLeft);
        eventBytes += step;
        frameLeft -= step;
        room -= step;
        scratch.putInt(frameStart, Wire.MAX_FRAME - frameLeft);
        if (step < COPY_BELOW) {
            log.get(position, scratch, scratch.position(), step);
            scratch.position(scratch.position() + step);
        } else {
            closeScratchPart();
            int key = log.pageNumber(position) * MAX_PARTS + count;
            ByteBuffer view = logViews.get(key);
            if (view == null) {
                view = log.page(position).duplicate();
                logViews.put(key, view);
            }
            addPart(view, log.offset(position), log.offset(position) + step);
        }
        return step;
    }

    /** Adds bytes of events that do not stand in the log, in frames of their own. There must be room. */
    void copy(int id, ByteBuffer bytes) {
        eventBytes += bytes.remaining();
        for (int at = bytes.position(); at < bytes.limit(); at += MAX_FRAME_DATA) {
            int start = Wire.beginFrame(scratch, Wire.DELIVER);
            Wire.endFrame(scratch.putInt(id).put(bytes.slice(at, Math.min(MAX_FRAME_DATA, bytes.limit() - at))), start);
            room -= scratch.position() - start;
        }
        frameLeft = 0;
    }

    /** The bytes of events that were ever added, which is what clients give credit for. */
    long eventBytes() {
        return eventBytes;
    }

    /** Writes it, and returns how many bytes it had. */
    int writeTo(Link link) {
        closeScratchPart();
        if (count > 0) {
            link.write(parts, count);
        }
        return allowed - room;
    }

    private void closeScratchPart() {
        if (scratch.position() > scratchStart) {
            ByteBuffer view = scratchViews[count];
            if (view == null) {
                view = scratch.duplicate();
                scratchViews[count] = view;
            }
            addPart(view, scratchStart, scratch.position());
            scratchStart = scratch.position();
        }
    }

    private void addPart(ByteBuffer view, int start, int end) {
        parts[count++] = view.limit(end).position(start);
    }
}
