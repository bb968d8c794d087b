package dev.sluice.core.wire;

import dev.sluice.SluiceException;
import java.nio.ByteBuffer;

/** The hub's answers on a pull connection. A session's events are numbered from 1. */
public final class Outcomes {
    private Outcomes() {}

    /**
     * The events up to a number were accepted, but for those refused earlier on this connection.
     *
     * @param last whether the hub is closing and certainly took none of the later ones
     */
    public record Ack(long through, boolean last) implements Message {
        /** Reads the fields. */
        public static Ack read(ByteBuffer in) {
            return new Ack(Wire.getCount(in), in.get() != 0);
        }

        @Override
        public int type() {
            return Wire.ACK;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putLong(through).put((byte) (last ? 1 : 0));
        }
    }

    /** One event was refused. This also acknowledges those before it. */
    public record Refused(long number, SluiceException reason) implements Message {
        /** Reads the fields. */
        public static Refused read(ByteBuffer in) {
            return new Refused(Wire.getCount(in), Wire.getFailure(in));
        }

        @Override
        public int type() {
            return Wire.REFUSED;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putLong(number);
            Wire.putFailure(out, reason);
        }
    }
}
