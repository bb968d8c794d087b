package dev.sluice.contract;

import dev.sluice.Event;
import dev.sluice.Payload;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.SplittableRandom;

/** Payloads that carry a number, so that order and loss can be checked. */
public final class Payloads {
    /** The size around whose multiples a transport is likely to cut an event. */
    static final int CHUNK = 64 * 1024;

    /** The default of {@code maxEventSize}. */
    static final int DEFAULT_CAP = 1024 * 1024;

    /** The smallest size that {@link #sized} can make. */
    private static final int MIN_SIZE = 19;

    private Payloads() {}

    /** The map {@code {"n": number}}. */
    public static Payload numbered(long number) {
        return Payload.of(Map.of("n", number));
    }

    /** A numbered map of exactly this encoded size, filled with noise that the number and the size determine. */
    public static Payload sized(long number, int size) {
        byte[] noise = new byte[size - MIN_SIZE];
        new SplittableRandom(number * 31 + size).nextBytes(noise);
        // Spelled by hand with fixed widths: an encoder picks the shortest ones, which leaves some sizes out of reach.
        ByteBuffer map = ByteBuffer.allocate(size)
                .put(new byte[] {(byte) 0x82, (byte) 0xa1, 'n', (byte) 0xd3})
                .putLong(number)
                .put(new byte[] {(byte) 0xa1, 'x', (byte) 0xc6})
                .putInt(noise.length)
                .put(noise);
        return Payload.wrap(map.array());
    }

    /** The number that an event carries. */
    public static long numberOf(Event event) {
        return event.data().getLong("n");
    }
}
