package dev.sluice.core.wire;

import dev.sluice.SluiceException;

/** The feature bits of the handshake. A side uses a feature only if both sides have its bit. */
public final class Features {
    /** What a peer from before the feature bits has. */
    public static final long NONE = 0;

    /** The frames {@code PRESSURE} and {@code CLAIM}, by which a consumer's output passes a pause. */
    public static final long TRANSIT = 1;

    /** Subscriptions that start at a time. */
    public static final long START_TIME = 1 << 1;

    /** Events with headers, in both directions. */
    public static final long HEADERS = 1 << 2;

    /** Bridges' claims and steps on pull, and their gaps on pub. It needs {@link #HEADERS}. */
    public static final long BRIDGES = 1 << 3;

    /** The frames of {@link CallFrames}. */
    public static final long REQUESTS = 1 << 4;

    /** The frames of {@link PresenceFrames}. */
    public static final long PRESENCE = 1 << 5;

    /** The frames of {@link GroupFrames}. */
    public static final long GROUPS = 1 << 6;

    /** Every feature of this version. */
    public static final long ALL = TRANSIT | START_TIME | HEADERS | BRIDGES | REQUESTS | PRESENCE | GROUPS;

    private Features() {}

    /** Whether a peer's bits include a feature. */
    public static boolean has(long bits, long feature) {
        return (bits & feature) != 0;
    }

    /** The failure of using a feature that the hub is too old for. */
    public static SluiceException missing(String feature) {
        return new SluiceException(
                SluiceException.Reason.UNSUPPORTED,
                "the hub is of an older version, which does not support " + feature + "; upgrade the hub");
    }
}
