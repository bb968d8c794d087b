package dev.sluice.salt;

import dev.sluice.Payload;
import dev.sluice.syntax.Settings;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** How the frames on one of Salt's sockets are told apart. A frame is the map {@code {"head": {}, "body": bytes}}. */
enum Framing {
    /** Frames follow each other with nothing between. */
    BARE,
    /** Each frame follows its length, as four bytes. */
    PREFIXED;

    static final String BY_VERSION = "version= and the number that salt-call --version prints, or else"
            + " framing=prefixed for 3006.26, 3006.27 and 3008.2, or framing=bare for Salt up to 3006.25,"
            + " 3007.0 to 3007.14, 3008.0 and 3008.1";

    private static final byte[] ENVELOPE = {
        (byte) 0x82, (byte) 0xA4, 'h', 'e', 'a', 'd', (byte) 0x80, (byte) 0xA4, 'b', 'o', 'd', 'y'
    };
    private static final int BIN8 = 0xC4;

    /** The framing that the user has stated for the pull socket. */
    static Optional<Framing> stated(Settings settings) {
        return settings.text("framing")
                .map(given -> settings.choice("framing", "bare", "prefixed").equals("bare") ? BARE : PREFIXED);
    }

    /** The frame of an event, with the payload exactly as given. */
    byte[] frame(String tag, Payload payload) {
        byte[] head = (tag + "\n\n").getBytes(StandardCharsets.UTF_8);
        int bodySize = head.length + payload.size();
        int step = bodySize <= 0xFF ? 0 : bodySize <= 0xFFFF ? 1 : 2; // bin8, bin16, bin32
        int mapSize = ENVELOPE.length + 1 + (1 << step) + bodySize;
        ByteBuffer out = this == BARE
                ? ByteBuffer.allocate(mapSize)
                : ByteBuffer.allocate(Integer.BYTES + mapSize).putInt(mapSize);
        out.put(ENVELOPE).put((byte) (BIN8 + step));
        for (int i = (1 << step) - 1; i >= 0; i--) {
            out.put((byte) (bodySize >>> (Byte.SIZE * i)));
        }
        payload.copyTo(0, payload.size(), out.put(head));
        return out.array();
    }
}
