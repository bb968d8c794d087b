package dev.sluice.core.wire;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a byte stream into frames, wherever it was split. Events are passed on in place as their bytes come; only a split
 * control frame is copied. Not thread-safe.
 */
public final class FrameReader {
    private static final int MAX_GREETING = 1024;

    private final Sink sink;
    private final ByteBuffer header = ByteBuffer.allocate(Wire.FRAME_HEADER + Integer.BYTES);
    private boolean greeted;
    private int type;
    private int stream;

    /** The bytes of the current frame's body still to come, or -1 while the header is incomplete. */
    private int left = -1;

    private @Nullable ByteBuffer split;

    /**
     * Makes a reader.
     *
     * @param greeted false if the first frame must be a hello, a welcome or a goodbye
     */
    public FrameReader(Sink sink, boolean greeted) {
        this.sink = sink;
        this.greeted = greeted;
    }

    /** Reads until the bytes end or the sink stops. Throws a protocol error for a frame that cannot be. */
    public void read(ByteBuffer in) {
        while (sink.isReading() && (left >= 0 || readHeader(in))) {
            if (left > 0 && !in.hasRemaining()) {
                return;
            }
            int limit = in.limit();
            int start = in.position();
            in.limit(start + Math.min(left, in.remaining()));
            try {
                readBody(in);
            } finally {
                in.limit(limit);
            }
            left -= in.position() - start;
            if (left == 0) {
                left = -1;
            }
        }
    }

    private boolean readHeader(ByteBuffer in) {
        if (!fillHeader(in, Integer.BYTES)) {
            return false;
        }
        long length = Integer.toUnsignedLong(header.getInt(0));
        if (!greeted && (length < 1 || length > MAX_GREETING)) {
            throw Wire.notSluice();
        }
        checkLength(length, 1, Wire.MAX_FRAME);
        if (!fillHeader(in, Wire.FRAME_HEADER)) {
            return false;
        }
        type = Byte.toUnsignedInt(header.get(Integer.BYTES));
        if (!greeted && type != Wire.HELLO && type != Wire.WELCOME && type != Wire.BYE) {
            throw Wire.notSluice();
        }
        if (type == Wire.DELIVER) {
            checkLength(length, 1 + Integer.BYTES, Wire.MAX_FRAME);
            if (!fillHeader(in, header.capacity())) {
                return false;
            }
            stream = header.getInt(Wire.FRAME_HEADER);
        } else if (type != Wire.PUBLISH) {
            checkLength(length, 1, Wire.MAX_CONTROL_FRAME);
        }
        left = (int) length + Integer.BYTES - header.position();
        header.clear();
        greeted = true;
        return true;
    }

    private static void checkLength(long length, int min, int max) {
        if (length < min || length > max) {
            throw Wire.violation("a frame claims " + length + " bytes but must have " + min + " to " + max);
        }
    }

    private boolean fillHeader(ByteBuffer in, int length) {
        while (header.position() < length && in.hasRemaining()) {
            header.put(in.get());
        }
        return header.position() >= length;
    }

    private void readBody(ByteBuffer in) {
        if (type == Wire.PUBLISH || type == Wire.DELIVER) {
            sink.onEvents(type, stream, in);
            return;
        }
        if (split == null && in.remaining() == left) {
            dispatch(in);
            in.position(in.limit());
            return;
        }
        ByteBuffer body = split != null ? split : ByteBuffer.allocate(left);
        split = body.put(in).hasRemaining() ? body : null;
        if (split == null) {
            dispatch(body.flip());
        }
    }

    private void dispatch(ByteBuffer body) {
        try {
            sink.onFrame(type, body);
        } catch (BufferUnderflowException e) {
            throw Wire.violation("a frame of type " + type + " is too short for its fields");
        }
    }

    /** Takes what a reader finds. Buffers are only lent. */
    public interface Sink {
        /** Whether to go on. */
        boolean isReading();

        /** Takes a whole control frame's body. */
        void onFrame(int type, ByteBuffer body);

        /** Takes the next bytes of a stream of events: all of them, unless it stops reading. */
        void onEvents(int type, int subscription, ByteBuffer bytes);
    }
}
