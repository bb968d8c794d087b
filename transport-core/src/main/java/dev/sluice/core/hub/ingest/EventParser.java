package dev.sluice.core.hub.ingest;

import dev.sluice.Sender;
import dev.sluice.client.BridgeStep;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.Extension;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Cuts one connection's stream into events, wherever it was split, and appends those that belong in the log. */
final class EventParser {
    private static final int MAX_EXTENDED_HEAD =
            Wire.PUBLISH_HEADER + Text.MAX_TAG_BYTES + Short.BYTES + Extension.MAX_SIZE;

    private final Appender appender;
    private final PartialEvent partial;
    private final Judge judge;
    private final byte[] sender;
    private final Sender identity;

    /** The sender's field of the event that did not come whole. */
    private byte[] field;

    /** The lengths, tag and extension of an event that did not come whole, or that has an extension. */
    private ByteBuffer head = ByteBuffer.allocate(Wire.PUBLISH_HEADER + Text.MAX_TAG_BYTES);

    /** The bridge's step that this event is, if it is one. */
    private @Nullable BridgeStep bridgeStep;

    private int toSkip;

    EventParser(Appender appender, Gatekeeper gatekeeper, Sender sender, Judge judge) {
        this.appender = appender;
        this.partial = new PartialEvent(appender, gatekeeper);
        this.judge = judge;
        this.sender = Envelope.encode(sender);
        this.identity = sender;
        this.field = this.sender;
    }

    /** Takes the next event, or as much of it as is here. */
    void take(ByteBuffer in) {
        if (toSkip > 0) {
            skip(in);
        } else if (head.position() > 0 || !takeWhole(in)) {
            takePart(in);
        }
    }

    /** Goes on with an event that had to wait, and needs no more bytes for its next step. */
    void resume() {
        if (head.position() > 0) {
            takePart(head.slice(0, 0));
        }
    }

    boolean isInsideEvent() {
        return head.position() > 0 || toSkip > 0;
    }

    void discard() {
        partial.discard();
    }

    /** The fast path. False means that the event is not all here. */
    private boolean takeWhole(ByteBuffer in) {
        int at = in.position();
        if (in.remaining() < Wire.PUBLISH_HEADER || isExtended(in, at)) {
            return false;
        }
        int payloadLength = in.getInt(at);
        int tagLength = checkedTagLength(in, at);
        int tagAt = at + Wire.PUBLISH_HEADER;
        if (tagAt + tagLength + payloadLength > in.limit()) {
            return false;
        }
        if (judge.wants(in, tagAt, tagLength, payloadLength)) {
            if (!judge.admits(Envelope.HEADER + sender.length + tagLength + payloadLength, 0)) {
                return true;
            }
            appender.append(sender, in, tagAt, tagLength, payloadLength);
        }
        judge.conclude();
        in.position(tagAt + tagLength + payloadLength);
        return true;
    }

    private void takePart(ByteBuffer in) {
        if (!fillHead(in, Wire.PUBLISH_HEADER)) {
            return;
        }
        int payloadLength = head.getInt(0);
        int tagLength = checkedTagLength(head, 0);
        int tagEnd = Wire.PUBLISH_HEADER + tagLength;
        if (!fillHead(in, tagEnd) || (isExtended(head, 0) && !fillExtension(in, tagEnd))) {
            return;
        }
        if (!partial.isOpen()) {
            Verdict verdict = judgeHead(tagLength, payloadLength);
            if (verdict == Verdict.WAIT) {
                return;
            }
            if (verdict == Verdict.SKIP) {
                toSkip = payloadLength;
                head.clear();
                skip(in);
                return;
            }
            int headLength = Envelope.HEADER + field.length + tagLength;
            if (!judge.admits(headLength + payloadLength, PartialEvent.reservationFor(payloadLength))) {
                return;
            }
            partial.begin(headLength, payloadLength);
        }
        if (partial.fill(in) && judge.hasRoomFor(partial.size())) {
            if (bridgeStep == null || judge.completes(bridgeStep)) {
                partial.append(field, head, Wire.PUBLISH_HEADER, tagLength);
            } else {
                partial.discard();
            }
            head.clear();
            judge.conclude();
        }
    }

    private Verdict judgeHead(int tagLength, int payloadLength) {
        field = sender;
        bridgeStep = null;
        if (isExtended(head, 0)) {
            Extension extension = extension(Wire.PUBLISH_HEADER + tagLength);
            field = Envelope.encode(identity, extension.headers());
            bridgeStep = extension.step();
            if (bridgeStep != null) {
                return judge.judgeStep(
                        bridgeStep, extension.headers(), head, Wire.PUBLISH_HEADER, tagLength, payloadLength);
            }
        }
        return judge.wants(head, Wire.PUBLISH_HEADER, tagLength, payloadLength) ? Verdict.APPEND : Verdict.SKIP;
    }

    private void skip(ByteBuffer in) {
        int step = Math.min(toSkip, in.remaining());
        in.position(in.position() + step);
        toSkip -= step;
        if (toSkip == 0) {
            judge.conclude();
        }
    }

    private boolean fillExtension(ByteBuffer in, int at) {
        if (head.capacity() < MAX_EXTENDED_HEAD) {
            head = ByteBuffer.allocate(MAX_EXTENDED_HEAD).put(head.flip());
        }
        if (!fillHead(in, at + Short.BYTES)) {
            return false;
        }
        int length = Short.toUnsignedInt(head.getShort(at));
        if (length > Extension.MAX_SIZE) {
            throw Wire.violation(
                    "an event's extension claims " + length + " bytes and the limit is " + Extension.MAX_SIZE);
        }
        return fillHead(in, at + Short.BYTES + length);
    }

    private Extension extension(int at) {
        return Extension.read(head.slice(at + Short.BYTES, head.getShort(at)));
    }

    private static boolean isExtended(ByteBuffer in, int at) {
        return (in.getShort(at + Integer.BYTES) & Extension.FLAG) != 0;
    }

    private boolean fillHead(ByteBuffer in, int length) {
        int step = Math.min(length - head.position(), in.remaining());
        if (step > 0) {
            head.put(head.position(), in, in.position(), step).position(head.position() + step);
            in.position(in.position() + step);
        }
        return head.position() >= length;
    }

    private static int checkedTagLength(ByteBuffer in, int at) {
        long payloadLength = Integer.toUnsignedLong(in.getInt(at));
        int tagLength = Short.toUnsignedInt(in.getShort(at + Integer.BYTES)) & ~Extension.FLAG;
        if (payloadLength > Wire.MAX_EVENT) {
            throw Wire.violation(
                    "an event claims " + payloadLength + " bytes, and no maxEventSize is over " + Wire.MAX_EVENT);
        }
        if (tagLength < 1 || tagLength > Text.MAX_TAG_BYTES) {
            throw Wire.violation("a tag claims " + tagLength + " bytes but must have 1 to " + Text.MAX_TAG_BYTES);
        }
        return tagLength;
    }

    /** What becomes of an event's payload. After a wait the event is judged anew. */
    enum Verdict {
        APPEND,
        SKIP,
        WAIT
    }

    /** Decides what becomes of each event. Where it makes an event wait, it also stops the bytes until that may go on. */
    interface Judge {
        /** Whether the event belongs in the log. If not, its bytes are skipped. */
        boolean wants(ByteBuffer in, int tagAt, int tagLength, int payloadLength);

        /** Does for a bridge's step what {@link #wants} does, and takes a step whose payload is to be skipped. */
        Verdict judgeStep(
                BridgeStep step,
                Map<String, String> headers,
                ByteBuffer in,
                int tagAt,
                int tagLength,
                int payloadLength);

        /** Takes a step whose event has become whole, unless its name was claimed meanwhile, and says whether it did. */
        boolean completes(BridgeStep step);

        /** Whether the event may start now, taking this much memory while it is half-sent. */
        boolean admits(int size, int reservation);

        /** Whether the log has room now for an event that has become whole. */
        boolean hasRoomFor(int size);

        /** Is told that the event's last byte has been appended or skipped. */
        void conclude();
    }
}
