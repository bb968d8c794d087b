package dev.sluice.core.hub;

import dev.sluice.core.io.Memory;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A ring of events, addressed by positions that only grow. The reader loop writes past the head and then moves it; the
 * writer loop reads between tail and head, and alone moves the tail. So neither ever touches the other's bytes.
 *
 * <p>Segments are allocated on first use. Each has an overhang that repeats the start of the next where an event's head
 * crosses over, so that everything before a payload can be read from one buffer.
 */
final class EventLog {
    private static final int MAX_SEGMENT = 1 << 20;

    final long capacity;

    private final Memory memory;
    private final int shift;
    private final int segmentSize;
    private final Memory.@Nullable Block[] segments;
    private volatile long head;
    private volatile long tail;

    EventLog(long capacity, Memory memory) {
        this.capacity = capacity;
        this.memory = memory;
        this.segmentSize = (int) Math.min(MAX_SEGMENT, Long.highestOneBit(capacity / 4));
        this.shift = Integer.numberOfTrailingZeros(segmentSize);
        this.segments = new Memory.Block[(int) ((capacity + segmentSize - 1) >>> shift)];
    }

    long head() {
        return head;
    }

    long tail() {
        return tail;
    }

    void publish(long position) {
        head = position;
    }

    void evictTo(long position) {
        tail = position;
    }

    int indexOf(long position) {
        return (int) ((position >>> shift) % segments.length);
    }

    /** The buffer that holds a position. Both loops share it, so only absolute access is allowed. */
    ByteBuffer segment(long position) {
        int index = indexOf(position);
        Memory.Block block = segments[index];
        if (block == null) {
            block = memory.allocate(segmentSize + Envelope.MAX_HEAD);
            segments[index] = block;
        }
        return block.bytes();
    }

    int offset(long position) {
        return (int) position & (segmentSize - 1);
    }

    /** The bytes from a position to the end of its segment. */
    int span(long position) {
        return segmentSize - offset(position);
    }

    void put(long position, ByteBuffer source, int from, int length) {
        for (int done = 0, step; done < length; done += step) {
            step = Math.min(length - done, span(position + done));
            segment(position + done).put(offset(position + done), source, from + done, step);
        }
    }

    /** Writes what comes before a payload. */
    void putHead(long position, ByteBuffer source, int length) {
        segment(position).put(offset(position), source, 0, length);
        int span = span(position);
        if (length > span) {
            put(position + span, source, span, length - span);
        }
    }

    void get(long position, ByteBuffer target, int at, int length) {
        for (int done = 0, step; done < length; done += step) {
            step = Math.min(length - done, span(position + done));
            target.put(at + done, segment(position + done), offset(position + done), step);
        }
    }

    /** Frees the memory. Both loops must have ended. */
    void release() {
        for (int i = 0; i < segments.length; i++) {
            Memory.Block block = segments[i];
            segments[i] = null;
            if (block != null) {
                block.release().run();
            }
        }
    }
}
