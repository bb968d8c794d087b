package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Payload;
import java.util.Arrays;

/** A tag and a payload in one array, for a contender that is faster with one message than with two parts. */
final class Joined {
    private Joined() {}

    static byte[] of(String tag, byte[] payload) {
        byte[] joined = Arrays.copyOf(tag.getBytes(UTF_8), Tags.LENGTH + payload.length);
        System.arraycopy(payload, 0, joined, Tags.LENGTH, payload.length);
        return joined;
    }

    static String tag(byte[] joined) {
        return new String(joined, 0, Tags.LENGTH, UTF_8);
    }

    static Payload payload(byte[] joined) {
        return Payload.wrap(joined, Tags.LENGTH, joined.length - Tags.LENGTH);
    }
}
