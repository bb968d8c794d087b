package dev.sluice.core.hub;

import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Memory;
import dev.sluice.core.io.Signal;
import dev.sluice.core.wire.Envelope;
import dev.sluice.spi.Text;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The hub's reader side: appends to the log, and keeps the line of publishers that must wait. It belongs to the reader loop. */
final class Intake {
    final Loop loop;
    final Memory memory;
    final EventLog log;

    /** Holds the tag being checked against the rules. */
    final byte[] tag = new byte[Text.MAX_TAG_BYTES];

    private final Gate gate;
    private final Runnable wakeWriter;
    private final Signal retry;
    private final ByteBuffer head = ByteBuffer.allocate(Envelope.MAX_HEAD);
    private final ArrayDeque<PullConnection> line = new ArrayDeque<>();

    private long next;
    private long millis;
    private long unreserved;

    /** The one half-sent event that is being written straight into the log, past the head. */
    private @Nullable Assembly inPlace;

    /** The first in line for a reservation, whom smaller events must not overtake. */
    private @Nullable PullConnection starved;

    Intake(Loop loop, EventLog log, Gate gate, Memory memory, long assemblyBudget, Runnable wakeWriter) {
        this.loop = loop;
        this.log = log;
        this.gate = gate;
        this.memory = memory;
        this.unreserved = assemblyBudget;
        this.wakeWriter = wakeWriter;
        this.retry = new Signal(loop, this::retryLine);
    }

    /** The position at which the next event starts. */
    long next() {
        return next;
    }

    boolean hasRoom(int size) {
        if (next + size <= log.tail() + log.capacity) {
            return true;
        }
        if (next + size > gate.wanted) {
            gate.wanted = next + size;
            wakeWriter.run();
        }
        return false;
    }

    /** Whether a client may start an event of this size now. */
    boolean admits(Visitor.Key client, int size) {
        return hasRoom(size) && gate.admits(client, next, size);
    }

    /** Appends an event whose tag and payload stand together in the buffer. */
    void append(byte[] sender, ByteBuffer in, int at, int tagLength, int payloadLength) {
        vacate();
        int tagOffset = Envelope.HEADER + sender.length;
        int size = tagOffset + tagLength + payloadLength;
        if (size > log.span(next)) {
            log.put(next + tagOffset + tagLength, in, at + tagLength, payloadLength);
            seal(sender, in, at, tagLength, payloadLength);
            return;
        }
        ByteBuffer segment = log.segment(next);
        int offset = log.offset(next);
        next += size;
        Envelope.putHeader(segment, offset, payloadLength, tagLength, sender.length, next, now());
        segment.put(offset + Envelope.HEADER, sender);
        segment.put(offset + tagOffset, in, at, tagLength + payloadLength);
    }

    /** Appends an event whose payload is in its place already. */
    void seal(byte[] sender, ByteBuffer in, int tagAt, int tagLength, int payloadLength) {
        int tagOffset = Envelope.HEADER + sender.length;
        long end = next + tagOffset + tagLength + payloadLength;
        Envelope.putHeader(head, 0, payloadLength, tagLength, sender.length, end, now());
        head.put(Envelope.HEADER, sender).put(tagOffset, in, tagAt, tagLength);
        log.putHead(next, head, tagOffset + tagLength);
        next = end;
    }

    /** Shows the writer loop what was appended. */
    void commit() {
        millis = 0;
        if (log.head() != next) {
            log.publish(next);
            wakeWriter.run();
        }
    }

    /** Gives the space past the head to a half-sent event, unless another has it. */
    boolean occupy(Assembly assembly) {
        if (inPlace != null) {
            return false;
        }
        inPlace = assembly;
        return true;
    }

    void leave() {
        inPlace = null;
    }

    /** Moves a half-sent event out of the way of a whole one. */
    void vacate() {
        Assembly occupant = inPlace;
        if (occupant != null) {
            inPlace = null;
            occupant.spill();
        }
    }

    boolean canReserve(PullConnection connection, int bytes) {
        if (bytes == 0) {
            return true;
        }
        if (starved == null || starved == connection) {
            starved = bytes <= unreserved ? null : connection;
        }
        return starved == null;
    }

    boolean isShortOfReservations() {
        return starved != null;
    }

    void reserve(int bytes) {
        unreserved -= bytes;
    }

    void unreserve(int bytes) {
        unreserved += bytes;
        if (bytes > 0 && starved != null) {
            retry.raise();
        }
    }

    /** Resumes the connection when something has changed. */
    void await(PullConnection connection) {
        line.add(connection);
        if (!gate.waiting) {
            gate.waiting = true;
            // The terms may have changed before the writer loop could see the flag.
            retry.raise();
            wakeWriter.run();
        }
    }

    void forget(PullConnection connection) {
        line.remove(connection);
        if (starved == connection) {
            starved = null;
        }
        if (gate.waiting) {
            retry.raise();
        }
    }

    /** May be called from any thread. */
    void onTermsChanged() {
        retry.raise();
    }

    /** Tries each waiting connection once. Those that got something in go to the back. */
    private void retryLine() {
        int served = 0;
        PullConnection wasStarved = starved;
        for (int left = line.size(); left > 0 && !line.isEmpty(); left--) {
            long before = next + unreserved;
            line.remove().resume();
            served = next + unreserved == before ? served : line.size() - left + 1;
        }
        for (int i = 0; i < served && !line.isEmpty(); i++) {
            line.add(line.remove());
        }
        if (wasStarved != null && starved == null && !line.isEmpty()) {
            retry.raise();
        }
        gate.waiting = !line.isEmpty();
    }

    private long now() {
        if (millis == 0) {
            millis = loop.epochMillis();
        }
        return millis;
    }
}
