package dev.sluice.core.hub;

import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Memory;
import dev.sluice.core.io.Signal;
import dev.sluice.core.wire.Envelope;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The hub's reader side: appends to the log, and keeps the line of publishers that must wait. It belongs to the reader
 * loop.
 */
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
    /** Those that wait for the gate or for room in the log. */
    private final ArrayDeque<PullConnection> line = new ArrayDeque<>();

    /** Those that wait for a reservation. Newcomers do not overtake them, so that a large event gets its turn. */
    private final ArrayDeque<PullConnection> reservationLine = new ArrayDeque<>();

    private long next;
    private long millis;
    private long unreserved;

    /** The one half-sent event that is being written straight into the log, past the head. */
    private @Nullable Assembly inPlace;

    private boolean retrying;

    Intake(Loop loop, EventLog log, Gate gate, Memory memory, long assemblyBudget, Runnable wakeWriter) {
        this.loop = loop;
        this.log = log;
        this.gate = gate;
        this.memory = memory;
        this.unreserved = assemblyBudget;
        this.wakeWriter = wakeWriter;
        this.retry = new Signal(loop, this::retryLines);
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
        assert loop.inLoop();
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

    boolean canReserve(int bytes) {
        return bytes == 0 || (bytes <= unreserved && (retrying || reservationLine.isEmpty()));
    }

    boolean isShortOfReservations() {
        return !reservationLine.isEmpty();
    }

    void reserve(int bytes) {
        unreserved -= bytes;
    }

    void unreserve(int bytes) {
        unreserved += bytes;
        if (bytes > 0 && !reservationLine.isEmpty()) {
            retry.raise();
        }
    }

    /** Resumes the connection when something has changed. */
    void await(PullConnection connection, boolean forReservation) {
        (forReservation ? reservationLine : line).add(connection);
        if (!gate.waiting) {
            gate.waiting = true;
            // The terms may have changed before the writer loop could see the flag.
            retry.raise();
            wakeWriter.run();
        }
    }

    void forget(PullConnection connection) {
        line.remove(connection);
        reservationLine.remove(connection);
        if (gate.waiting) {
            retry.raise();
        }
    }

    /** May be called from any thread. */
    void onTermsChanged() {
        retry.raise();
    }

    private void retryLines() {
        assert loop.inLoop();
        retrying = true;
        retry(line);
        retry(reservationLine);
        retrying = false;
        gate.waiting = !line.isEmpty() || !reservationLine.isEmpty();
    }

    /**
     * Resumes connections in turn, and stops at the first that gets nowhere, so that a long line costs no more than a
     * short one. Only an exempt client could pass where another could not.
     */
    private void retry(ArrayDeque<PullConnection> waiting) {
        for (int left = waiting.size(); left > 0 && !waiting.isEmpty(); left--) {
            PullConnection connection = waiting.remove();
            long nextBefore = next;
            long unreservedBefore = unreserved;
            connection.resume();
            if (next != nextBefore || unreserved != unreservedBefore) {
                continue;
            }
            if (waiting.peekLast() == connection && (waiting == reservationLine || gate.exempt.isEmpty())) {
                waiting.addFirst(waiting.removeLast());
                return;
            }
            if (line.peekLast() == connection && gate.exempt.isEmpty()) {
                return;
            }
        }
    }

    private long now() {
        if (millis == 0) {
            millis = loop.epochMillis();
        }
        return millis;
    }
}
