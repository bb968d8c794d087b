package dev.sluice;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A msgpack extension value: a type code and opaque bytes. Immutable. */
public final class Ext {
    private final byte type;
    private final byte[] bytes;

    /** Makes a value of a type from -128 to 127, copying the bytes. */
    public Ext(int type, byte[] bytes) {
        if (type != (byte) type) {
            throw new IllegalArgumentException("ext type " + type + " is outside -128 to 127");
        }
        this.type = (byte) type;
        this.bytes = bytes.clone();
    }

    /** The type code. */
    public int type() {
        return type;
    }

    /** A copy of the bytes. */
    public byte[] bytes() {
        return bytes.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Ext ext && type == ext.type && Arrays.equals(bytes, ext.bytes);
    }

    @Override
    public int hashCode() {
        return 31 * type + Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return "Ext[type " + type + ", " + bytes.length + " bytes]";
    }
}
