package dev.sluice.salt;

import dev.sluice.Ext;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.salt.PayloadWalk.Flaw;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;

/**
 * Makes a payload fit for Salt's subscribers: refuses what would crash or garble them, turns msgpack timestamps into ext
 * 78, and adds {@code _stamp}. Every other byte stays as it is.
 */
final class OutgoingPayload {
    private static final int TIMESTAMP_EXT = -1;
    private static final int CONSTANT_EXT = 79;
    private static final byte[] STAMP_KEY = {'_', 's', 't', 'a', 'm', 'p'};

    private final byte[] bytes;

    /** The map's pairs, rewritten, as far as {@link #copied}. */
    private final ByteArrayOutputStream pairs = new ByteArrayOutputStream();

    private int copied;
    private boolean stamped;

    private OutgoingPayload(byte[] bytes) {
        this.bytes = bytes;
    }

    /**
     * The payload to send.
     *
     * @param stamp the value for {@code _stamp}, if the payload has none
     * @throws SluiceException if Salt could not read it
     */
    static Payload of(Payload payload, String stamp) {
        var outgoing = new OutgoingPayload(payload.toByteArray());
        try {
            Token map = PayloadWalk.walk(outgoing.bytes, 0, payload.size(), Token.Kind.MAP, outgoing::onValue);
            return outgoing.stamped && outgoing.pairs.size() == 0 ? payload : outgoing.rewritten(map, stamp);
        } catch (Flaw flaw) {
            throw new SluiceException(
                    SluiceException.Reason.MALFORMED,
                    "not sent, since Salt's subscribers could not read it: the payload " + flaw.getMessage());
        }
    }

    private void onValue(Token token, int start, int content, int depth, boolean isKey) throws Flaw {
        checkPlain(token, content, isKey);
        if (depth == 0) {
            copied = content;
        } else if (token.kind() == Token.Kind.EXT) {
            onExt(start, content, content + (int) token.length(), isKey);
        } else if (depth == 1 && isKey && token.kind() == Token.Kind.STR) {
            stamped |= Arrays.equals(bytes, content, content + (int) token.length(), STAMP_KEY, 0, STAMP_KEY.length);
        }
    }

    private void checkPlain(Token token, int content, boolean isKey) throws Flaw {
        if (isKey && token.isContainer()) {
            throw new Flaw("has an array or a map as a key, near byte " + content + "; use text for that key");
        }
        if (token.kind() == Token.Kind.STR && !Utf8.isValid(bytes, content, content + (int) token.length())) {
            throw new Flaw("has a string with invalid UTF-8 at byte " + content + "; send it as bytes");
        }
    }

    private void onExt(int start, int content, int end, boolean isKey) throws Flaw {
        switch (bytes[content - 1]) {
            case TIMESTAMP_EXT -> replaceTimestamp(start, end);
            case CONSTANT_EXT -> {
                if (!isConstant(content, end, isKey)) {
                    throw new Flaw(
                            "has an ext 79 at byte " + start + " that is not Salt's [name, value]; use another type");
                }
            }
            case SaltTime.EXT_TYPE -> {
                var ext = new Ext(SaltTime.EXT_TYPE, Arrays.copyOfRange(bytes, content, end));
                if (SaltTime.instantOrSame(ext) instanceof Ext) {
                    throw new Flaw("has an ext 78 at byte " + start
                            + " that is not a time like 20260102T03:04:05.000678; send an Instant");
                }
            }
            default -> {} // Salt reads any other ext as its bytes.
        }
    }

    private void replaceTimestamp(int start, int end) throws Flaw {
        // Payload knows how to read a timestamp, so it gets the map {nil: timestamp}.
        ByteBuffer map = ByteBuffer.allocate(2 + end - start).putShort((short) 0x81C0);
        Object time =
                Payload.wrap(map.put(bytes, start, end - start).array()).data().get(null);
        if (!(time instanceof Instant instant) || !SaltTime.fitsPython(instant)) {
            throw new Flaw("has a timestamp at byte " + start + " that is not in the years 1 to 9999; send it as text");
        }
        byte[] text = SaltTime.extBytes(instant);
        pairs.write(bytes, copied, start - copied);
        pairs.writeBytes(new byte[] {(byte) 0xC7, (byte) text.length, SaltTime.EXT_TYPE});
        pairs.writeBytes(text);
        copied = end;
    }

    private boolean isConstant(int content, int end, boolean isKey) {
        try {
            Token array = PayloadWalk.walk(bytes, content, end, Token.Kind.ARRAY, (token, start, inner, depth, key) -> {
                checkPlain(token, inner, key || (isKey && depth > 0));
                if (token.kind() == Token.Kind.EXT) {
                    throw new Flaw("has an ext within an ext");
                }
            });
            return array.length() == 2;
        } catch (Flaw flaw) {
            return false;
        }
    }

    private Payload rewritten(Token map, String now) {
        byte[] stamp = Payload.of(Map.of("_stamp", now)).toByteArray();
        int count = (int) (map.length() / 2) + (stamped ? 0 : 1);
        ByteBuffer out = ByteBuffer.allocate(Token.MAX_SIZE + pairs.size() + bytes.length - copied + stamp.length);
        if (count <= 0x0F) {
            out.put((byte) (0x80 | count));
        } else if (count <= 0xFFFF) {
            out.put((byte) 0xDE).putShort((short) count);
        } else {
            out.put((byte) 0xDF).putInt(count);
        }
        out.put(pairs.toByteArray()).put(bytes, copied, bytes.length - copied);
        if (!stamped) {
            out.put(stamp, 1, stamp.length - 1);
        }
        return Payload.wrap(out.array(), 0, out.position());
    }
}
