package dev.sluice.core.hub.log;

import dev.sluice.core.io.Memory;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A ring of events, addressed by positions that only grow. The reader loop writes past the head, which then moves: at once,
 * or when a store has those events. The writer loop reads between tail and head, and alone moves the tail. So neither ever touches the other's bytes.
 *
 * <p>The ring's memory comes in pages, which are allocated on first use. Each has an overhang that repeats the start of
 * the next where an event's head crosses over, so that everything before a payload can be read from one buffer.
 *
 * <p>Events are dropped in blocks. A block is all the events that start within one stretch of at most a 64th of the ring.
 */
public final class EventLog {
    private static final int MAX_PAGE = 1 << 20;

    private final long capacity;
    private final Memory memory;
    private final int pageShift;
    private final int pageSize;
    private final int blockShift;
    private final Memory.@Nullable Block[] pages;
    private final SparseIndex index;
    private volatile long head;
    private volatile long tail;

    /** Makes an empty log whose first event will start at this position. */
    public EventLog(long capacity, long start, Memory memory) {
        this.capacity = capacity;
        this.memory = memory;
        this.pageSize = (int) Math.min(MAX_PAGE, Long.highestOneBit(capacity / 4));
        this.pageShift = Integer.numberOfTrailingZeros(pageSize);
        this.blockShift = Long.numberOfTrailingZeros(Long.highestOneBit(capacity / 64));
        this.pages = new Memory.Block[(int) ((capacity + pageSize - 1) >>> pageShift)];
        this.index = new SparseIndex(capacity, blockShift, start);
        this.head = start;
        this.tail = start;
    }

    /** The most that it holds. */
    public long capacity() {
        return capacity;
    }

    /** The position after the last event. */
    public long head() {
        return head;
    }

    /** The position of the oldest event. */
    public long tail() {
        return tail;
    }

    /** Is told by the reader loop where each event ends. */
    public void onEventEnd(long end) {
        index.onEventEnd(end);
    }

    /** Shows the writer loop everything before a position. */
    public void publish(long position) {
        head = position;
    }

    /** A block is a stretch of two to this power. */
    public int blockShift() {
        return blockShift;
    }

    /** The number of the block that holds an event which starts at a position. */
    public long blockOf(long position) {
        return position >>> blockShift;
    }

    /** Where the first event of a block starts, or else the first after it. The block must be between tail and head. */
    public long startOfBlock(long block) {
        return index.startNear(block << blockShift);
    }

    /** Drops the events before a position, at which a block starts. */
    public void evictTo(long position) {
        tail = position;
    }

    /** Whether an event starts at this position, or the next one will. */
    public boolean isBoundary(long position) {
        if (position < tail || position > head) {
            return false;
        }
        long at = Math.max(tail, index.startNear(position));
        while (at < position) {
            at = endOf(at);
        }
        return at == position;
    }

    /** When the event that starts at a position was accepted. */
    public long millisOf(long position) {
        return page(position).getLong(offset(position) + Envelope.MILLIS);
    }

    /** Where the first event starts that was accepted at or after a time, or else the head. */
    public long firstAtOrAfter(long millis) {
        long end = head;
        long at = tail;
        for (long low = tail, high = end; low < high; ) {
            long middle = (low + high) >>> 1;
            long start = Math.max(tail, index.startNear(middle));
            if (start < end && millisOf(start) < millis) {
                at = start;
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        while (at < end && millisOf(at) < millis) {
            at = endOf(at);
        }
        return at;
    }

    /** Where the event that starts at a position ends. */
    public long endOf(long position) {
        return page(position).getLong(offset(position) + Envelope.END);
    }

    /** Which page holds a position. */
    public int pageNumber(long position) {
        long page = position >>> pageShift;
        // Both loops ask for every event, and the usual sizes of a log need no division.
        return (int) (Integer.bitCount(pages.length) == 1 ? page & (pages.length - 1) : page % pages.length);
    }

    /** The buffer that holds a position. Both loops share it, so only absolute access is allowed. */
    public ByteBuffer page(long position) {
        int number = pageNumber(position);
        Memory.Block page = pages[number];
        if (page == null) {
            page = memory.allocate(pageSize + Envelope.MAX_HEAD);
            pages[number] = page;
        }
        return page.bytes();
    }

    /** Where a position is in its page. */
    public int offset(long position) {
        return (int) position & (pageSize - 1);
    }

    /** The bytes from a position to the end of its page. */
    public int span(long position) {
        return pageSize - offset(position);
    }

    /** Copies bytes into the log. */
    public void put(long position, ByteBuffer source, int from, int length) {
        for (int done = 0, step; done < length; done += step) {
            step = Math.min(length - done, span(position + done));
            page(position + done).put(offset(position + done), source, from + done, step);
        }
    }

    /** Writes what comes before a payload. */
    public void putHead(long position, ByteBuffer source, int length) {
        page(position).put(offset(position), source, 0, length);
        int span = span(position);
        if (length > span) {
            put(position + span, source, span, length - span);
        }
    }

    /** Copies bytes out of the log. */
    public void get(long position, ByteBuffer target, int at, int length) {
        for (int done = 0, step; done < length; done += step) {
            step = Math.min(length - done, span(position + done));
            target.put(at + done, page(position + done), offset(position + done), step);
        }
    }

    /** Frees the memory. Both loops must have ended. */
    public void release() {
        for (int i = 0; i < pages.length; i++) {
            Memory.Block page = pages[i];
            pages[i] = null;
            if (page != null) {
                page.release().run();
            }
        }
    }
}
