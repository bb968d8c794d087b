package dev.sluice.core.hub;

import dev.sluice.core.wire.Envelope;
import dev.sluice.spi.Text;
import java.nio.ByteBuffer;

/** Looks at one event of the log at a time, allocating nothing. It belongs to the writer loop. */
final class LogReader {
    final byte[] tag = new byte[Text.MAX_TAG_BYTES];
    int tagLength;
    int payloadLength;

    private final EventLog log;

    LogReader(EventLog log) {
        this.log = log;
    }

    /** Loads the tag and lengths of the event that starts at a position, and returns where it ends. */
    long load(long position) {
        ByteBuffer segment = log.segment(position);
        int at = log.offset(position);
        payloadLength = segment.getInt(at + Envelope.PAYLOAD_LENGTH);
        tagLength = segment.getShort(at + Envelope.TAG_LENGTH);
        int tagOffset = Envelope.HEADER + segment.getShort(at + Envelope.SENDER_LENGTH);
        segment.get(at + tagOffset, tag, 0, tagLength);
        return position + tagOffset + tagLength + payloadLength;
    }

    long endOf(long position) {
        return log.segment(position).getLong(log.offset(position) + Envelope.END);
    }

    long millisOf(long position) {
        return log.segment(position).getLong(log.offset(position) + Envelope.MILLIS);
    }
}
