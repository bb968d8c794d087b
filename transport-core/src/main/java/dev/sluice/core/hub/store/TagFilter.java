package dev.sluice.core.hub.store;

/** Chooses the events that a read returns. It is called on the reading thread. */
@FunctionalInterface
public interface TagFilter {
    /** Whether the event with the tag in the first bytes of this array is wanted. */
    boolean wants(byte[] tag, int length);
}
