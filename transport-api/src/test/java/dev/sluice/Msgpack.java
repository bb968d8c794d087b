package dev.sluice;

import java.util.HexFormat;

/** Payloads spelled in hex. */
final class Msgpack {
    private Msgpack() {}

    static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    static Payload payload(String hex) {
        return Payload.wrap(bytes(hex));
    }

    /** A map with this value under the key "v". */
    static Payload holding(String valueHex) {
        return payload("81 a176" + valueHex);
    }
}
