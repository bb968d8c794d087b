package dev.sluice.core.hub.shared;

import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.HeaderBlock;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An event that the hub itself publishes, because a group has given up on its original.
 *
 * @param sender the sender's field, with the headers
 * @param bytes has the tag and then the payload, between its position and its limit
 */
@SuppressWarnings("ArrayRecordComponent") // It is only passed on, and never compared.
public record DeadLetter(byte[] sender, ByteBuffer bytes, int tagLength) {
    /** Where the original must stand in the array that {@link #of} takes. The room before it is for the longer tag. */
    public static final int OFFSET = Text.MAX_TAG_BYTES;

    /** Makes the dead letter of an event, in the array that holds the event. */
    public static DeadLetter of(byte[] original, String group, String error) {
        long lengths = ByteBuffer.wrap(original).getLong(OFFSET);
        int senderAt = OFFSET + Envelope.HEADER;
        int tagAt = OFFSET + Envelope.tagOffset(lengths);
        String originalTag = new String(original, tagAt, Envelope.tagLength(lengths), StandardCharsets.UTF_8);
        String tag = DeadLetters.tagOf(group, originalTag);

        Map<String, String> headers = new LinkedHashMap<>(Envelope.decodeHeaders(original, senderAt, tagAt - senderAt));
        addIfItFits(headers, DeadLetters.ERROR_HEADER, error);
        if (tag.equals(DeadLetters.tagOf(group, ""))) {
            addIfItFits(headers, DeadLetters.TAG_HEADER, originalTag);
        }
        byte[] sender = Envelope.encode(Envelope.decodeSender(original, senderAt, tagAt - senderAt), headers);

        byte[] tagBytes = tag.getBytes(StandardCharsets.UTF_8);
        int start = tagAt + Envelope.tagLength(lengths) - tagBytes.length;
        return new DeadLetter(
                sender, ByteBuffer.wrap(original).put(start, tagBytes).position(start), tagBytes.length);
    }

    /** The bytes that it takes in the log. */
    public int size() {
        return Envelope.HEADER + sender.length + bytes.remaining();
    }

    private static void addIfItFits(Map<String, String> headers, String name, String value) {
        headers.put(name, value);
        if (HeaderBlock.encode(headers).length > HeaderBlock.MAX_SIZE) {
            headers.remove(name);
        }
    }
}
