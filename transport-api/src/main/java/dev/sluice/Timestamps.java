package dev.sluice;

import java.nio.ByteBuffer;
import java.time.Instant;

/** Reads msgpack's timestamp extension. */
final class Timestamps {
    private static final int TYPE = -1;
    private static final int SECOND_BITS = 34;

    private Timestamps() {}

    /** The instant that a valid timestamp stands for. Anything else stays an ext, so that nothing is lost. */
    static Object instantOrSame(Ext ext) {
        if (ext.type() != TYPE) {
            return ext;
        }
        ByteBuffer in = ByteBuffer.wrap(ext.bytes());
        return switch (in.remaining()) {
            case 4 -> instantOr(ext, Integer.toUnsignedLong(in.getInt(0)), 0);
            case 8 -> instantOr(ext, in.getLong(0) & ((1L << SECOND_BITS) - 1), in.getLong(0) >>> SECOND_BITS);
            case 12 -> instantOr(ext, in.getLong(4), Integer.toUnsignedLong(in.getInt(0)));
            default -> ext;
        };
    }

    private static Object instantOr(Ext ext, long seconds, long nanos) {
        boolean valid = nanos < 1_000_000_000
                && seconds >= Instant.MIN.getEpochSecond()
                && seconds <= Instant.MAX.getEpochSecond();
        return valid ? Instant.ofEpochSecond(seconds, nanos) : ext;
    }
}
