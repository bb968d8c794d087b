package dev.sluice.cli.json;

import dev.sluice.Payload;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Reads a payload's bytes without a copy of the whole, for which the heap may have no room. */
final class PayloadInput extends InputStream {
    private final Payload payload;
    private int position;

    PayloadInput(Payload payload) {
        this.payload = payload;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        int count = Math.min(length, payload.size() - position);
        payload.copyTo(position, count, ByteBuffer.wrap(target, offset, count));
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }
}
