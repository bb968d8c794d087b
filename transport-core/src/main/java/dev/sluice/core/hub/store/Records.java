package dev.sluice.core.hub.store;

/** The layout of a record: a 64-bit marker, a type, a 32-bit length, the body, and a checksum of all that. */
final class Records {
    static final int TYPE = 8;
    static final int LENGTH = 9;
    static final int BODY = 13;
    static final int OVERHEAD = BODY + Integer.BYTES;

    /** The body is an envelope. */
    static final int EVENT = 1;

    /** The body is a {@link Commit}. */
    static final int COMMIT = 2;

    /** The body is a {@link StateKey} and its value. */
    static final int STATE = 3;

    /** Only events may be longer than this. */
    static final int MAX_SMALL_BODY = 64 * 1024;

    private Records() {}
}
