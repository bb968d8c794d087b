package dev.sluice.core.wire;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The protocol's numbers and primitive fields. */
public final class Wire {
    /** The most that a frame's length field may say: the type and the body. */
    public static final int MAX_FRAME = 64 * 1024;
    /** The same for frames that do not carry events. */
    public static final int MAX_CONTROL_FRAME = 16 * 1024;
    /** The length field and the type. */
    public static final int FRAME_HEADER = 5;
    /** The payload's length and the tag's, before each published event. */
    public static final int PUBLISH_HEADER = 6;
    /** The largest payload that any hub takes. */
    public static final int MAX_EVENT = 64 << 20;
    /** The longest claimed name. */
    public static final int MAX_NAME = 128;

    public static final int HELLO = 0x01;
    public static final int WELCOME = 0x02;
    public static final int BYE = 0x03;
    public static final int PING = 0x04;
    public static final int PUBLISH = 0x10;
    public static final int SYNC = 0x11;
    public static final int ACK = 0x12;
    public static final int REFUSED = 0x13;
    public static final int SUBSCRIBE = 0x20;
    public static final int SUBSCRIBED = 0x21;
    public static final int REJECTED = 0x22;
    public static final int UNSUBSCRIBE = 0x23;
    public static final int RESUMED = 0x24;
    public static final int DELIVER = 0x25;
    public static final int MARK = 0x26;
    public static final int GAP = 0x27;
    public static final int PROGRESS = 0x28;
    public static final int THROTTLE = 0x29;
    public static final int JAMMED = 0x2A;
    public static final int ASK_STATUS = 0x30;
    public static final int STATUS = 0x31;
    /** From here on, a receiver skips the types that it does not know. */
    public static final int FIRST_OPTIONAL = 0x80;

    public static final int PRESSURE = 0x80;
    public static final int CLAIM = 0x81;
    public static final int WARNING = 0x82;

    static final int VERSION = 1;

    private static final byte[] MAGIC = "SLUICE".getBytes(StandardCharsets.US_ASCII);
    private static final List<Reason> REASONS = List.of(
            Reason.CLOSED,
            Reason.PROTOCOL,
            Reason.DENIED,
            Reason.TOO_LARGE,
            Reason.LIMIT,
            Reason.TIMEOUT,
            Reason.MALFORMED,
            Reason.UNREACHABLE,
            Reason.FAILED,
            Reason.NO_SERVER,
            Reason.SERVER_FAILED,
            Reason.OUTCOME_UNKNOWN);

    private Wire() {}

    /** The failure of a peer that broke the protocol. */
    public static SluiceException violation(String what) {
        return new SluiceException(Reason.PROTOCOL, "protocol error: " + what);
    }

    /** The failure of an event over the hub's cap, worded alike on both sides. */
    public static SluiceException tooLarge(String tag, long size, long limit) {
        return new SluiceException(
                Reason.TOO_LARGE,
                "the payload of " + Text.quote(tag) + " is " + size + " bytes and the limit is " + limit
                        + "; send less, or raise maxEventSize on the hub");
    }

    /** The failure of a client with too many subscriptions, worded alike on both sides. */
    public static SluiceException tooManySubscriptions(int limit) {
        return new SluiceException(
                Reason.LIMIT,
                "too many subscriptions: a client may have " + limit
                        + "; close some, or raise maxSubscriptions on the hub");
    }

    /** Starts a frame, and returns what {@link #endFrame} needs. */
    public static int beginFrame(ByteBuffer out, int type) {
        int start = out.position();
        out.putInt(0).put((byte) type);
        return start;
    }

    /** Fills in the length of the frame that ends at the buffer's position. */
    public static void endFrame(ByteBuffer out, int start) {
        out.putInt(start, out.position() - start - Integer.BYTES);
    }

    /** Reads text that must be a tag, pattern or name. */
    static String getName(ByteBuffer in, String what, int maxBytes) {
        byte[] bytes = getBytes(in);
        return name(bytes, bytes.length, what, maxBytes);
    }

    static String name(byte[] bytes, int length, String what, int maxBytes) {
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes, 0, length))
                    .toString();
            Text.checkedLength(what, text, maxBytes);
            return text;
        } catch (CharacterCodingException e) {
            throw violation("the " + what + " is not valid UTF-8");
        } catch (IllegalArgumentException e) {
            throw violation(String.valueOf(e.getMessage()));
        }
    }

    static void putText(ByteBuffer out, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.putShort((short) bytes.length).put(bytes);
    }

    static void putGreeting(ByteBuffer out) {
        out.put(MAGIC).put((byte) VERSION);
    }

    static void checkGreeting(ByteBuffer in) {
        for (byte expected : MAGIC) {
            if (!in.hasRemaining() || in.get() != expected) {
                throw notSluice();
            }
        }
        int version = Byte.toUnsignedInt(in.get());
        if (version != VERSION) {
            throw violation("protocol version " + version + " met version " + VERSION + "; upgrade the older side");
        }
    }

    static SluiceException notSluice() {
        return new SluiceException(
                Reason.PROTOCOL,
                "the peer does not speak Sluice's protocol: its first bytes are no greeting; check the address and its scheme");
    }

    static void putFailure(ByteBuffer out, SluiceException failure) {
        out.put((byte) REASONS.indexOf(REASONS.contains(failure.reason()) ? failure.reason() : Reason.FAILED));
        putText(out, String.valueOf(failure.getMessage()));
    }

    static SluiceException getFailure(ByteBuffer in) {
        int code = Byte.toUnsignedInt(in.get());
        return new SluiceException(code < REASONS.size() ? REASONS.get(code) : Reason.FAILED, getText(in));
    }

    /** Reads a 64-bit field at a frame's end, which an older peer does not send. */
    static long getAdded(ByteBuffer in, long absent) {
        return in.remaining() >= Long.BYTES ? in.getLong() : absent;
    }

    /** Reads a text for people, and makes it safe to show. */
    static String getText(ByteBuffer in) {
        return Text.escape(new String(getBytes(in), StandardCharsets.UTF_8));
    }

    /** Reads a 64-bit count or position, which must leave room for sums. */
    static long getCount(ByteBuffer in) {
        long count = in.getLong();
        if (count >>> 62 != 0) {
            throw violation("the number " + Long.toUnsignedString(count) + " is over the limit of 2^62-1");
        }
        return count;
    }

    static byte[] getBytes(ByteBuffer in) {
        int length = Short.toUnsignedInt(in.getShort());
        if (length > in.remaining()) {
            throw violation("a text claims " + length + " bytes where its frame has " + in.remaining() + " left");
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
