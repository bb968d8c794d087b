package dev.sluice.core.wire;

import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The frames of requests and replies, which all travel on pub connections. A call is a request and its answer. On each
 * connection, the client gives its own calls odd ids, and the hub gives even ids to those that the client serves.
 */
public final class CallFrames {
    /** The largest payload that travels in its request or reply. A larger one follows in chunks. */
    public static final int MAX_INLINE = 8 * 1024;

    /** The most calls that a client may have open as a requester. */
    public static final int MAX_OPEN = 1024;

    public static final int SERVE = 0xB0;
    public static final int SERVING = 0xB1;
    public static final int NOT_SERVING = 0xB2;
    public static final int UNSERVE = 0xB3;
    public static final int REQUEST = 0xB4;
    public static final int REPLY = 0xB5;
    public static final int FAILURE = 0xB6;
    public static final int CANCEL = 0xB7;
    public static final int CONTINUE = 0xB8;
    public static final int CHUNK = 0xB9;
    public static final int ECHO = 0xBA;

    private CallFrames() {}

    /** Whether a frame's type is one of these. */
    public static boolean includes(int type) {
        return type >= SERVE && type <= ECHO;
    }

    /** Whether an id is one that a client gave. */
    public static boolean isClients(long id) {
        return (id & 1) == 1;
    }

    /** A frame that begins a payload. */
    public sealed interface Head extends Message {
        /** The call's id. */
        long id();

        /** The payload. */
        CallBody body();
    }

    /** Opens a server. */
    public record Serve(int id, String pattern) implements Message {
        /** Reads the fields. */
        public static Serve read(ByteBuffer in) {
            return new Serve(in.getInt(), Wire.getName(in, "pattern", Text.MAX_TAG_BYTES));
        }

        @Override
        public int type() {
            return SERVE;
        }

        @Override
        public void putBody(ByteBuffer out) {
            Wire.putText(out.putInt(id), pattern);
        }
    }

    /**
     * A request, from its requester to the hub or from the hub to a server.
     *
     * @param server the id of the chosen server; zero on the way to the hub
     * @param nested whether a responder made it
     * @param sender the requester; null on the way to the hub
     */
    public record Request(
            long id, int server, boolean nested, @Nullable Sender sender, String tag, CallBody body) implements Head {
        /** Reads the fields. */
        public static Request read(ByteBuffer in) {
            return new Request(
                    in.getLong(),
                    in.getInt(),
                    (in.get() & 1) != 0,
                    getSender(in),
                    Wire.getName(in, "tag", Text.MAX_TAG_BYTES),
                    CallBody.read(in));
        }

        @Override
        public int type() {
            return REQUEST;
        }

        @Override
        public void putBody(ByteBuffer out) {
            putSender(out.putLong(id).putInt(server).put((byte) (nested ? 1 : 0)), sender);
            Wire.putText(out, tag);
            body.put(out);
        }
    }

    /**
     * A reply, from its server to the hub or from the hub to the requester.
     *
     * @param sender the server; null on the way to the hub
     */
    public record Reply(long id, @Nullable Sender sender, CallBody body) implements Head {
        /** Reads the fields. */
        public static Reply read(ByteBuffer in) {
            return new Reply(in.getLong(), getSender(in), CallBody.read(in));
        }

        @Override
        public int type() {
            return REPLY;
        }

        @Override
        public void putBody(ByteBuffer out) {
            putSender(out.putLong(id), sender);
            body.put(out);
        }
    }

    /** Ends a call, a server or a watch of presence with an error. */
    public record Failure(int type, long id, SluiceException reason) implements Message {
        /** Reads the fields. */
        public static Failure read(int type, ByteBuffer in) {
            return new Failure(type, in.getLong(), Wire.getFailure(in));
        }

        @Override
        public void putBody(ByteBuffer out) {
            Wire.putFailure(out.putLong(id), reason);
        }
    }

    /** A frame with nothing but a call's id: {@code CANCEL} or {@code CONTINUE}. */
    public record Notice(int type, long id) implements Message {
        @Override
        public void putBody(ByteBuffer out) {
            out.putLong(id);
        }
    }

    static void putSender(ByteBuffer out, @Nullable Sender sender) {
        byte[] bytes = sender == null ? new byte[0] : Envelope.encode(sender);
        out.putShort((short) bytes.length).put(bytes);
    }

    static @Nullable Sender getSender(ByteBuffer in) {
        byte[] bytes = Wire.getBytes(in);
        return bytes.length == 0 ? null : Envelope.decodeSender(bytes, 0, bytes.length);
    }
}
