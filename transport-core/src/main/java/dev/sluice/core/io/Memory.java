package dev.sluice.core.io;

import java.nio.ByteBuffer;

/** A source of buffers that are given back by hand. */
@FunctionalInterface
public interface Memory {
    /** Allocates a block of exactly this size. */
    Block allocate(int size);

    /**
     * A buffer and its way back.
     *
     * @param bytes the buffer, which must not be touched after the release
     * @param release frees it
     */
    record Block(ByteBuffer bytes, Runnable release) {}
}
