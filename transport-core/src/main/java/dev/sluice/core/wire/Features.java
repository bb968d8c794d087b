package dev.sluice.core.wire;

/** The feature bits of the handshake. A side uses a feature only if both sides have its bit. */
public final class Features {
    /** What a peer from before the feature bits has. */
    public static final long NONE = 0;

    /** The frames {@code PRESSURE} and {@code CLAIM}, by which a consumer's output passes a pause. */
    public static final long TRANSIT = 1;

    /** Every feature of this version. */
    public static final long ALL = TRANSIT;

    private Features() {}

    /** Whether a peer's bits include a feature. */
    public static boolean has(long bits, long feature) {
        return (bits & feature) != 0;
    }
}
