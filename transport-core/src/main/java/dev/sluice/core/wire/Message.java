package dev.sluice.core.wire;

import java.nio.ByteBuffer;

/** A frame that carries no events. A reader ignores bytes after the fields that it knows, so fields can be added. */
public interface Message {
    /** The frame's type. */
    int type();

    /** Writes the fields. */
    void putBody(ByteBuffer out);

    /** Writes the whole frame. */
    default void putFrame(ByteBuffer out) {
        int start = Wire.beginFrame(out, type());
        putBody(out);
        Wire.endFrame(out, start);
    }

    /** A frame with no fields. */
    record Bare(int type) implements Message {
        @Override
        public void putBody(ByteBuffer out) {}
    }

    /** A frame with one 32-bit field: a subscription's id, or a flag. */
    record Brief(int type, int value) implements Message {
        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(value);
        }
    }
}
