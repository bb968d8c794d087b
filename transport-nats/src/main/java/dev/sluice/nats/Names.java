package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Turns the name of a group or a bridge into one that NATS takes for a consumer, or for a token of a subject. */
final class Names {
    private static final Pattern PLAIN = Pattern.compile("[\\w-]{1,128}");
    private static final int DIGEST_BYTES = 16;

    private Names() {}

    /** The name itself where that is possible, so that the server's permissions can name it. */
    static String token(String name) {
        return PLAIN.matcher(name).matches() ? name : "=" + digest(name);
    }

    static String digest(String text) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
            return HexFormat.of().formatHex(hash, 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
