package dev.sluice.salt;

/**
 * The header of one msgpack value. Unlike msgpack-core's unpacker, this can be read from a stream that stops at any
 * byte, and passes over a value without allocating for it.
 *
 * @param kind what the value is
 * @param length how many items follow for an array or a map (two a pair), or else how many bytes; an ext's type byte is
 *     the last of its header
 */
record Token(Kind kind, long length) {
    static final int MAX_SIZE = 6;

    enum Kind {
        SCALAR,
        STR,
        BIN,
        EXT,
        ARRAY,
        MAP,
        INVALID
    }

    /** The size of the header that starts with this byte. */
    static int size(byte first) {
        return switch (first & 0xFF) {
            case 0xC4, 0xD9, 0xD4, 0xD5, 0xD6, 0xD7, 0xD8 -> 2;
            case 0xC5, 0xDA, 0xDC, 0xDE, 0xC7 -> 3;
            case 0xC8 -> 4;
            case 0xC6, 0xDB, 0xDD, 0xDF -> 5;
            case 0xC9 -> 6;
            default -> 1;
        };
    }

    /** Reads a header, all of whose bytes must be there. */
    static Token read(byte[] bytes, int at) {
        int first = bytes[at] & 0xFF;
        int size = size(bytes[at]);
        Kind kind = kind(first);
        long count =
                switch (first) {
                    case 0xCC, 0xD0, 0xD4 -> 1;
                    case 0xCD, 0xD1, 0xD5 -> 2;
                    case 0xCE, 0xD2, 0xD6, 0xCA -> 4;
                    case 0xCF, 0xD3, 0xD7, 0xCB -> 8;
                    case 0xD8 -> 16;
                    case 0xC7, 0xC8, 0xC9 -> unsigned(bytes, at + 1, size - 2);
                    default -> size > 1 ? unsigned(bytes, at + 1, size - 1) : inlineCount(kind, first);
                };
        return new Token(kind, kind == Kind.MAP ? 2 * count : count);
    }

    /** A big-endian number of up to four bytes. */
    static long unsigned(byte[] bytes, int at, int width) {
        long number = 0;
        for (int i = 0; i < width; i++) {
            number = (number << Byte.SIZE) | (bytes[at + i] & 0xFF);
        }
        return number;
    }

    private static int inlineCount(Kind kind, int first) {
        return switch (kind) {
            case STR -> first & 0x1F;
            case ARRAY, MAP -> first & 0x0F;
            default -> 0;
        };
    }

    private static Kind kind(int first) {
        if (first >= 0x80 && first < 0xC0) {
            return first < 0x90 ? Kind.MAP : first < 0xA0 ? Kind.ARRAY : Kind.STR;
        }
        return switch (first) {
            case 0xC1 -> Kind.INVALID;
            case 0xC4, 0xC5, 0xC6 -> Kind.BIN;
            case 0xC7, 0xC8, 0xC9, 0xD4, 0xD5, 0xD6, 0xD7, 0xD8 -> Kind.EXT;
            case 0xD9, 0xDA, 0xDB -> Kind.STR;
            case 0xDC, 0xDD -> Kind.ARRAY;
            case 0xDE, 0xDF -> Kind.MAP;
            default -> Kind.SCALAR;
        };
    }

    boolean isContainer() {
        return kind == Kind.ARRAY || kind == Kind.MAP;
    }

    boolean isBytes() {
        return kind == Kind.STR || kind == Kind.BIN;
    }
}
