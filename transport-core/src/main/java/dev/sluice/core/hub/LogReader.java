package dev.sluice.core.hub;

import dev.sluice.core.wire.Envelope;
import dev.sluice.syntax.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Looks at one event of the log at a time, allocating nothing. It belongs to the writer loop. */
final class LogReader {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    final byte[] tag = new byte[Text.MAX_TAG_BYTES];

    /** Changes whenever the tag does. */
    long tagVersion;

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
        long lengths = segment.getLong(at);
        payloadLength = Envelope.payloadLength(lengths);
        int tagOffset = Envelope.tagOffset(lengths);
        int length = Envelope.tagLength(lengths);
        if (length != tagLength || !isLoaded(segment, at + tagOffset)) {
            tagLength = length;
            tagVersion++;
            segment.get(at + tagOffset, tag, 0, length);
        }
        return position + tagOffset + tagLength + payloadLength;
    }

    /** Compares from the end, where tags mostly differ. One shorter than a word is just loaded again. */
    private boolean isLoaded(ByteBuffer segment, int tagAt) {
        for (int i = tagLength - Long.BYTES; i > 0; i -= Long.BYTES) {
            if (segment.getLong(tagAt + i) != (long) WORDS.get(tag, i)) {
                return false;
            }
        }
        return tagLength >= Long.BYTES && segment.getLong(tagAt) == (long) WORDS.get(tag, 0);
    }

    long endOf(long position) {
        return log.segment(position).getLong(log.offset(position) + Envelope.END);
    }

    long millisOf(long position) {
        return log.segment(position).getLong(log.offset(position) + Envelope.MILLIS);
    }
}
