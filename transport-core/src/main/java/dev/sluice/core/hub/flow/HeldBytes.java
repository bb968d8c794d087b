package dev.sluice.core.hub.flow;

/** Counts bytes that were appended and are still held. It forgets them in two lots, so it may count too many, never too few. */
final class HeldBytes {
    private long older;
    private long olderEnd;
    private long newer;
    private long newerEnd;

    /** Adds bytes that end at a position. */
    void add(int bytes, long end) {
        newer += bytes;
        newerEnd = end;
    }

    /** The bytes that may lie after a position. */
    long after(long position) {
        if (position >= olderEnd) {
            older = position >= newerEnd ? 0 : newer;
            olderEnd = newerEnd;
            newer = 0;
        }
        return older + newer;
    }
}
