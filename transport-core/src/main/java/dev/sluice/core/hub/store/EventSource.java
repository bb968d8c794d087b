package dev.sluice.core.hub.store;

import java.nio.ByteBuffer;

/** Where the store finds the events that it is to write. */
@FunctionalInterface
public interface EventSource {
    /** Copies bytes of the log to an index of a buffer, whose position stays. */
    void get(long position, ByteBuffer target, int at, int length);
}
