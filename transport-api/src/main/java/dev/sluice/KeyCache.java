package dev.sluice;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers short map keys with their UTF-8, since the same few come in payload after payload. Not thread-safe. */
final class KeyCache {
    static final int MAX_LENGTH = 31;

    private static final int SLOTS = 256;

    private final @Nullable Key[] keys = new Key[SLOTS];
    private int misses;

    /** The bytes of a key, as the function makes them. */
    byte[] bytesOf(String text, Function<String, byte[]> encode) {
        int slot = text.hashCode() & (SLOTS - 1);
        Key key = keys[slot];
        if (key == null || !key.text.equals(text)) {
            key = new Key(text, encode.apply(text));
            keys[slot] = key;
        }
        return key.utf8;
    }

    /** Reads a key as {@link #textOf} does, and says whether that needed no new string. */
    boolean repeats(byte[] bytes, int start, int length) {
        int before = misses;
        return textOf(bytes, start, length) != null && misses == before;
    }

    /** The text of a key, or null unless it is ASCII. */
    @Nullable
    String textOf(byte[] bytes, int start, int length) {
        int hash = 0;
        int bits = 0;
        for (int i = start; i < start + length; i++) {
            hash = 31 * hash + bytes[i];
            bits |= bytes[i];
        }
        if (bits < 0) {
            return null;
        }
        int slot = hash & (SLOTS - 1);
        Key key = keys[slot];
        if (key == null || !key.isAt(bytes, start, length)) {
            misses++;
            byte[] utf8 = Arrays.copyOfRange(bytes, start, start + length);
            key = new Key(new String(utf8, StandardCharsets.US_ASCII), utf8);
            keys[slot] = key;
        }
        return key.text;
    }

    private static final class Key {
        final String text;
        final byte[] utf8;

        Key(String text, byte[] utf8) {
            this.text = text;
            this.utf8 = utf8;
        }

        /** For so few bytes a loop is faster than {@code Arrays.equals}. */
        boolean isAt(byte[] bytes, int start, int length) {
            if (utf8.length != length) {
                return false;
            }
            for (int i = 0; i < length; i++) {
                if (utf8[i] != bytes[start + i]) {
                    return false;
                }
            }
            return true;
        }
    }
}
