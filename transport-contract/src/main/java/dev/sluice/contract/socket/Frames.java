package dev.sluice.contract.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.Consumer;

/** Frames as the protocol's page spells them, sharing no code with the engine. */
final class Frames {
    static final int HELLO = 0x01;
    static final int WELCOME = 0x02;
    static final int BYE = 0x03;
    static final int PUBLISH = 0x10;
    static final int SUBSCRIBE = 0x20;

    static final int REASON_PROTOCOL = 1;
    static final int REASON_LIMIT = 4;
    static final int REASON_TIMEOUT = 5;

    private Frames() {}

    static byte[] hello(Role role, int version) {
        UUID client = UUID.randomUUID();
        return frame(HELLO, body -> {
            body.put("SLUICE".getBytes(UTF_8)).put((byte) version).put((byte) (role == Role.PULL ? 1 : 2));
            body.putLong(client.getMostSignificantBits()).putLong(client.getLeastSignificantBits());
            body.putLong(0).putLong(0).putLong(0); // Epoch, session, events settled.
            body.putInt(0).putInt(0).putInt(0); // Peer timeout, sndbuf, rcvbuf.
            putText(body, "none");
            putText(body, "raw");
        });
    }

    /** The start of an event that claims this size, and some of its payload. */
    static byte[] publish(String tag, int claimedSize, byte[] payload) {
        return frame(PUBLISH, body -> putText(body.putInt(claimedSize), tag).put(payload));
    }

    static byte[] subscribe(int id, String pattern) {
        return frame(SUBSCRIBE, body -> {
            body.putInt(id).put((byte) 0).putLong(0).putLong(0); // From now on, so no cursor.
            body.putLong(0).putLong(0).putLong(0); // Count, credit, hold.
            putText(body.putShort((short) 1), pattern);
        });
    }

    /** Only the length and the type of a frame. */
    static byte[] header(int claimedLength, int type) {
        return ByteBuffer.allocate(5).putInt(claimedLength).put((byte) type).array();
    }

    private static byte[] frame(int type, Consumer<ByteBuffer> body) {
        ByteBuffer frame = ByteBuffer.allocate(1 << 16).put(header(0, type));
        body.accept(frame);
        return Arrays.copyOf(frame.putInt(0, frame.position() - 4).array(), frame.position());
    }

    private static ByteBuffer putText(ByteBuffer body, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return body.putShort((short) bytes.length).put(bytes);
    }
}
