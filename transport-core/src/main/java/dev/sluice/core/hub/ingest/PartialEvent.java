package dev.sluice.core.hub.ingest;

import dev.sluice.core.io.Memory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The payload of one connection's half-sent event. It grows in the log's free space for as long as nothing else is
 * appended, which saves a copy, and otherwise in a block of its own.
 */
final class PartialEvent {
    /** A payload this small is within what each connection may cost, and reserves nothing. */
    private static final int FREE_BYTES = 4096;

    private final Appender appender;
    private final Gatekeeper gatekeeper;
    private int headLength;
    private int length;
    private int filled;
    private boolean open;
    private Memory.@Nullable Block block;

    PartialEvent(Appender appender, Gatekeeper gatekeeper) {
        this.appender = appender;
        this.gatekeeper = gatekeeper;
    }

    static int reservationFor(int payloadLength) {
        return payloadLength <= FREE_BYTES ? 0 : payloadLength;
    }

    /** Starts an event that has been let in with its reservation. */
    void begin(int headLength, int payloadLength) {
        this.headLength = headLength;
        length = payloadLength;
        filled = 0;
        open = true;
        if (!appender.occupy(this)) {
            block = appender.allocate(length);
        }
    }

    boolean isOpen() {
        return open;
    }

    /** The room that it takes in the log. */
    int size() {
        return headLength + length;
    }

    /** Takes bytes, and says whether the payload is whole. */
    boolean fill(ByteBuffer in) {
        int step = Math.min(length - filled, in.remaining());
        if (block == null) {
            appender.putAhead(headLength + filled, in, in.position(), step);
        } else {
            block.bytes().put(filled, in, in.position(), step);
        }
        in.position(in.position() + step);
        filled += step;
        return filled == length;
    }

    void moveOutOfLog() {
        Memory.Block own = appender.allocate(length);
        appender.getAhead(headLength, own.bytes(), filled);
        block = own;
    }

    /** Appends the whole event. The log must have room for it. */
    void append(byte[] sender, ByteBuffer head, int tagAt, int tagLength) {
        Memory.Block own = block;
        if (own != null) {
            appender.vacate();
            appender.putAhead(headLength, own.bytes(), 0, length);
        }
        appender.seal(sender, head, tagAt, tagLength, length);
        discard();
    }

    void discard() {
        if (!open) {
            return;
        }
        open = false;
        if (block == null) {
            appender.leave();
        } else {
            block.release().run();
            block = null;
        }
        gatekeeper.unreserve(reservationFor(length));
    }
}
