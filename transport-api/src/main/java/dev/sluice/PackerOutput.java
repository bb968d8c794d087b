package dev.sluice;

import java.util.Arrays;
import org.msgpack.core.buffer.MessageBuffer;
import org.msgpack.core.buffer.MessageBufferOutput;

/**
 * Where a packer writes: one array, used again for each payload, where msgpack-core's own output makes new ones. Not
 * thread-safe.
 */
final class PackerOutput implements MessageBufferOutput {
    private static final int KEPT_BYTES = 16 * 1024;

    private final byte[] kept = new byte[KEPT_BYTES];
    private final MessageBuffer keptBuffer = MessageBuffer.wrap(kept);
    private byte[] bytes = kept;
    private int size;

    /** Returns what was written, and starts anew. */
    byte[] take() {
        byte[] result = (bytes != kept && size == bytes.length) ? bytes : Arrays.copyOf(bytes, size);
        if (bytes != kept) {
            bytes = kept;
        }
        size = 0;
        return result;
    }

    @Override
    public MessageBuffer next(int minimumSize) {
        makeRoom(minimumSize);
        return (size == 0 && bytes == kept) ? keptBuffer : MessageBuffer.wrap(bytes, size, bytes.length - size);
    }

    @Override
    public void writeBuffer(int length) {
        size += length;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        makeRoom(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
    }

    @Override
    public void add(byte[] source, int offset, int length) {
        write(source, offset, length);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    private void makeRoom(int length) {
        if (length > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), bytes.length + bytes.length / 2));
        }
    }
}
