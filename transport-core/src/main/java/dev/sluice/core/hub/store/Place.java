package dev.sluice.core.hub.store;

/**
 * Where a reader is in a store.
 *
 * @param position where the next event starts, or the one that is partly read
 * @param segment with {@code offset}, the record from which to look for that event; -1 if it must be searched for
 * @param done how many bytes of a partly read event have been read, or zero
 * @param size the whole size of that event
 */
public record Place(long position, long segment, long offset, int done, int size) {
    /** The place at a position. */
    public static Place at(long position) {
        return new Place(position, -1, 0, 0, 0);
    }

    /** Whether it is in the middle of an event. */
    public boolean isInsideEvent() {
        return done > 0;
    }
}
