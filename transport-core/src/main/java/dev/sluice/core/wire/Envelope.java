package dev.sluice.core.wire;

import dev.sluice.Sender;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/**
 * The layout of an event in the log, which is also its layout on the way to a subscriber. Its first 64 bits are the
 * lengths: 32 for the payload, 16 for the tag and 16 for the sender's field.
 *
 * <p>An event's headers are inside the sender's field, so that whatever only moves events need not know of them. Such a
 * field is the byte {@code 0x80}, a 16-bit length, the plain field, and a {@link HeaderBlock}.
 */
public final class Envelope {

    /** Where the log position just after the event stands, as 64 bits. */
    public static final int END = 8;
    /** Where the time of acceptance stands, as 64 bits of milliseconds. */
    public static final int MILLIS = 16;
    /** The length of those fields. The sender, the tag and the payload follow. */
    public static final int HEADER = 24;
    /** The longest verified identity. */
    public static final int MAX_IDENTITY = 255;

    private static final byte EXTENDED = (byte) 0x80;

    /** Where the plain field starts in a sender's field with headers. */
    private static final int PLAIN_FIELD = 3;

    /** The most that can come before the payload. */
    public static final int MAX_HEAD =
            HEADER + PLAIN_FIELD + 2 + MAX_IDENTITY + Wire.MAX_NAME + HeaderBlock.MAX_SIZE + Text.MAX_TAG_BYTES;

    private static final List<Sender.Proof> PROOFS =
            List.of(Sender.Proof.NONE, Sender.Proof.OS_USER, Sender.Proof.CERTIFICATE);

    private Envelope() {}

    /** Writes the header at an index. */
    public static void putHeader(
            ByteBuffer out, int at, int payloadLength, int tagLength, int senderLength, long end, long millis) {
        out.putLong(at, (long) payloadLength << 32 | (long) tagLength << 16 | senderLength);
        out.putLong(at + END, end);
        out.putLong(at + MILLIS, millis);
    }

    /** The whole size of the event whose header is at an index, after checking its lengths. */
    public static int checkedSize(ByteBuffer in, int at, int maxEventSize) {
        long lengths = in.getLong(at);
        long payload = lengths >>> 32;
        int head = tagOffset(lengths) + tagLength(lengths);
        if (payload > maxEventSize || head > MAX_HEAD) {
            throw Wire.violation("an event claims " + (head + payload) + " bytes and the limit is " + maxEventSize);
        }
        return head + (int) payload;
    }

    /** The payload's length, from the lengths. */
    public static int payloadLength(long lengths) {
        return (int) (lengths >>> 32);
    }

    /** The tag's length, from the lengths. */
    public static int tagLength(long lengths) {
        return (int) lengths >>> 16;
    }

    /** Where the tag starts, from the lengths. */
    public static int tagOffset(long lengths) {
        return HEADER + ((int) lengths & 0xFFFF);
    }

    /** The whole size, from the lengths. */
    public static int size(long lengths) {
        return tagOffset(lengths) + tagLength(lengths) + payloadLength(lengths);
    }

    /** The sender's field. */
    public static byte[] encode(Sender sender) {
        byte[] identity = sender.identity().getBytes(StandardCharsets.UTF_8);
        byte[] name = sender.claimedName().getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(2 + identity.length + name.length)
                .put((byte) PROOFS.indexOf(sender.proof()))
                .put((byte) identity.length)
                .put(identity)
                .put(name)
                .array();
    }

    /** The sender's field of an event with these headers, which must be valid and within the limits. */
    public static byte[] encode(Sender sender, Map<String, String> headers) {
        byte[] plain = encode(sender);
        if (headers.isEmpty()) {
            return plain;
        }
        byte[] block = HeaderBlock.encode(headers);
        return ByteBuffer.allocate(PLAIN_FIELD + plain.length + block.length)
                .put(EXTENDED)
                .putShort((short) plain.length)
                .put(plain)
                .put(block)
                .array();
    }

    /** Whether the event whose header is at an index has headers. */
    public static boolean hasHeaders(ByteBuffer in, int at) {
        return in.get(at + HEADER) == EXTENDED;
    }

    /** All that comes before the payload of an event with headers, as it would be without them. */
    public static ByteBuffer headWithoutHeaders(ByteBuffer in, int at) {
        long lengths = in.getLong(at);
        int plain = Short.toUnsignedInt(in.getShort(at + HEADER + 1));
        ByteBuffer head = ByteBuffer.allocate(HEADER + plain + tagLength(lengths));
        putHeader(
                head,
                0,
                payloadLength(lengths),
                tagLength(lengths),
                plain,
                in.getLong(at + END),
                in.getLong(at + MILLIS));
        head.put(HEADER, in, at + HEADER + PLAIN_FIELD, plain);
        return head.put(HEADER + plain, in, at + tagOffset(lengths), tagLength(lengths));
    }

    /** Reads the headers in the sender's field. */
    public static Map<String, String> decodeHeaders(byte[] bytes, int at, int length) {
        if (!isExtended(bytes, at, length)) {
            return Map.of();
        }
        int skipped = PLAIN_FIELD + plainLength(bytes, at, length);
        return HeaderBlock.decode(ByteBuffer.wrap(bytes, at + skipped, length - skipped));
    }

    /** Reads the sender's field. A proof that this version does not know proves nothing. */
    public static Sender decodeSender(byte[] bytes, int at, int length) {
        return isExtended(bytes, at, length)
                ? decodePlain(bytes, at + PLAIN_FIELD, plainLength(bytes, at, length))
                : decodePlain(bytes, at, length);
    }

    private static boolean isExtended(byte[] bytes, int at, int length) {
        return length >= PLAIN_FIELD && bytes[at] == EXTENDED;
    }

    private static int plainLength(byte[] bytes, int at, int length) {
        return Math.min(
                length - PLAIN_FIELD, Short.toUnsignedInt(ByteBuffer.wrap(bytes).getShort(at + 1)));
    }

    private static Sender decodePlain(byte[] bytes, int at, int length) {
        if (length < 2 || Byte.toUnsignedInt(bytes[at + 1]) > length - 2) {
            return new Sender(Sender.Proof.NONE, "", "");
        }
        int code = Byte.toUnsignedInt(bytes[at]);
        int identity = Byte.toUnsignedInt(bytes[at + 1]);
        String name = new String(bytes, at + 2 + identity, length - 2 - identity, StandardCharsets.UTF_8);
        return code >= PROOFS.size()
                ? new Sender(Sender.Proof.NONE, "", name)
                : new Sender(PROOFS.get(code), new String(bytes, at + 2, identity, StandardCharsets.UTF_8), name);
    }
}
