package dev.sluice.core.hub;

import dev.sluice.core.io.Memory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The payload of one connection's half-sent event. It grows in the log's free space for as long as nothing else is
 * appended, which saves a copy, and otherwise in a block of its own. It belongs to the reader loop.
 */
final class Assembly {
    /** A payload this small is within what each connection may cost, and reserves nothing. */
    private static final int FREE_BYTES = 4096;

    private final Intake intake;
    private int headLength;
    private int length;
    private int filled;
    private boolean open;
    private Memory.@Nullable Block block;

    Assembly(Intake intake) {
        this.intake = intake;
    }

    static int reservationFor(int payloadLength) {
        return payloadLength <= FREE_BYTES ? 0 : payloadLength;
    }

    /** Starts an event. The log must have room for it, and its reservation must be available. */
    void begin(int headLength, int payloadLength) {
        this.headLength = headLength;
        length = payloadLength;
        filled = 0;
        open = true;
        intake.reserve(reservationFor(length));
        if (!intake.occupy(this)) {
            block = intake.memory.allocate(length);
        }
    }

    boolean isOpen() {
        return open;
    }

    /** Takes bytes, and says whether the payload is whole. */
    boolean fill(ByteBuffer in) {
        int step = Math.min(length - filled, in.remaining());
        if (block == null) {
            intake.log.put(intake.next() + headLength + filled, in, in.position(), step);
        } else {
            block.bytes().put(filled, in, in.position(), step);
        }
        in.position(in.position() + step);
        filled += step;
        return filled == length;
    }

    void spill() {
        Memory.Block own = intake.memory.allocate(length);
        intake.log.get(intake.next() + headLength, own.bytes(), 0, filled);
        block = own;
    }

    /** Appends the whole event, unless the log has no room for it now. */
    boolean tryAppend(byte[] sender, ByteBuffer head, int tagAt, int tagLength) {
        Memory.Block own = block;
        if (own != null) {
            if (!intake.hasRoom(headLength + length)) {
                return false;
            }
            intake.vacate();
            intake.log.put(intake.next() + headLength, own.bytes(), 0, length);
        }
        intake.seal(sender, head, tagAt, tagLength, length);
        discard();
        return true;
    }

    void discard() {
        if (!open) {
            return;
        }
        open = false;
        if (block == null) {
            intake.leave();
        } else {
            block.release().run();
            block = null;
        }
        intake.unreserve(reservationFor(length));
    }
}
