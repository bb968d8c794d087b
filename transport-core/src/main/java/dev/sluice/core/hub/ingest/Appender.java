package dev.sluice.core.hub.ingest;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Memory;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes events at the log's head, in the form in which subscribers get them. */
final class Appender {
    private final Loop loop;
    private final EventLog log;
    private final Memory memory;
    private final Journal journal;
    private final ByteBuffer head = ByteBuffer.allocate(Envelope.MAX_HEAD);
    private long next;
    private long millis;

    /** The one half-sent event that is being written straight into the log, past the head. */
    private @Nullable PartialEvent inPlace;

    Appender(Loop loop, EventLog log, Memory memory, Journal journal) {
        this.loop = loop;
        this.log = log;
        this.memory = memory;
        this.journal = journal;
        this.next = log.head();
    }

    /** The position at which the next event starts. */
    long next() {
        return next;
    }

    boolean hasRoom(int size) {
        return next + size <= log.tail() + log.capacity();
    }

    /** Appends an event whose tag and payload stand together in the buffer. */
    void append(byte[] sender, ByteBuffer in, int at, int tagLength, int payloadLength) {
        vacate();
        int tagOffset = Envelope.HEADER + sender.length;
        int size = tagOffset + tagLength + payloadLength;
        if (size > log.span(next)) {
            putAhead(tagOffset + tagLength, in, at + tagLength, payloadLength);
            seal(sender, in, at, tagLength, payloadLength);
            return;
        }
        ByteBuffer page = log.page(next);
        int offset = log.offset(next);
        next += size;
        Envelope.putHeader(page, offset, payloadLength, tagLength, sender.length, next, now());
        page.put(offset + Envelope.HEADER, sender);
        page.put(offset + tagOffset, in, at, tagLength + payloadLength);
        log.onEventEnd(next);
    }

    /** Writes part of the next event's payload, this far into the event. */
    void putAhead(int offset, ByteBuffer source, int from, int length) {
        log.put(next + offset, source, from, length);
    }

    /** Reads back what {@link #putAhead} wrote. */
    void getAhead(int offset, ByteBuffer target, int length) {
        log.get(next + offset, target, 0, length);
    }

    /** Appends an event whose payload is in its place already. */
    void seal(byte[] sender, ByteBuffer in, int tagAt, int tagLength, int payloadLength) {
        int tagOffset = Envelope.HEADER + sender.length;
        long end = next + tagOffset + tagLength + payloadLength;
        Envelope.putHeader(head, 0, payloadLength, tagLength, sender.length, end, now());
        head.put(Envelope.HEADER, sender).put(tagOffset, in, tagAt, tagLength);
        log.putHead(next, head, tagOffset + tagLength);
        next = end;
        log.onEventEnd(next);
    }

    /** Makes what was appended count. */
    void commit() {
        assert loop.inLoop();
        millis = 0;
        journal.commit(next);
    }

    /** Memory for a half-sent event that cannot grow in the log. */
    Memory.Block allocate(int size) {
        return memory.allocate(size);
    }

    /** Gives the space past the head to a half-sent event, unless another has it. */
    boolean occupy(PartialEvent event) {
        if (inPlace != null) {
            return false;
        }
        inPlace = event;
        return true;
    }

    /** Is told that the half-sent event past the head is appended or dropped. */
    void leave() {
        inPlace = null;
    }

    /** Moves a half-sent event out of the way of a whole one. */
    void vacate() {
        PartialEvent occupant = inPlace;
        if (occupant != null) {
            inPlace = null;
            occupant.moveOutOfLog();
        }
    }

    private long now() {
        if (millis == 0) {
            millis = loop.epochMillis();
        }
        return millis;
    }
}
