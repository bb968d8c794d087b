package dev.sluice.salt;

import dev.sluice.SluiceException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Turns one connection's bytes into events, however they are split. The first byte tells the framing. It has no socket,
 * and belongs to the thread that feeds it.
 */
final class FrameReader {
    /** The first byte of the length of the largest frame that Salt relays. */
    private static final int MAX_FIRST_PREFIX_BYTE = 0x06;

    /** Takes one call for each frame. */
    interface Sink {
        void onEvent(SaltEvent event);

        /** The tag is null when it could not be read either. */
        void onUnreadable(@Nullable String tag, String why);
    }

    private final Sink sink;
    private @Nullable Framing framing;
    private Envelope envelope = new Envelope();

    private int prefixFill;
    private long frameLeft;
    private Envelope.Progress progress = Envelope.Progress.INCOMPLETE;

    FrameReader(Sink sink) {
        this.sink = sink;
    }

    /** The stream's framing, or null before its first byte. */
    @Nullable
    Framing framing() {
        return framing;
    }

    /**
     * Takes all the bytes.
     *
     * @throws SluiceException if the start of the next frame cannot be found; the connection is then of no more use
     */
    void feed(ByteBuffer in) {
        while (in.hasRemaining()) {
            if (framing == null) {
                framing = detect(in);
            }
            if (framing == Framing.BARE) {
                readBare(in);
            } else {
                readPrefixed(in);
            }
        }
    }

    /** The framing of a stream that starts with these bytes, which are left unread. */
    static Framing detect(ByteBuffer start) {
        int first = start.get(start.position()) & 0xFF;
        if (first <= MAX_FIRST_PREFIX_BYTE) {
            return Framing.PREFIXED;
        }
        if ((first & 0xF0) == 0x80) {
            return Framing.BARE;
        }
        throw broken("its first byte is 0x" + Integer.toHexString(first));
    }

    private void readBare(ByteBuffer in) {
        Envelope.Progress reached = envelope.scan(in);
        if (reached == Envelope.Progress.BROKEN) {
            throw broken("a frame is not a msgpack map of a credible size");
        }
        if (reached == Envelope.Progress.COMPLETE) {
            deliver();
        }
    }

    private void readPrefixed(ByteBuffer in) {
        if (prefixFill < Integer.BYTES) {
            frameLeft = (frameLeft << Byte.SIZE) | (in.get() & 0xFF);
            if (++prefixFill < Integer.BYTES) {
                return;
            }
            if (frameLeft > Envelope.MAX_CLAIM) {
                throw broken("a frame claims " + frameLeft + " bytes");
            }
        }
        ByteBuffer part = in.slice(in.position(), (int) Math.min(frameLeft, in.remaining()));
        in.position(in.position() + part.remaining());
        frameLeft -= part.remaining();
        if (progress == Envelope.Progress.INCOMPLETE) {
            progress = envelope.scan(part);
        }
        if (part.hasRemaining()) {
            progress = Envelope.Progress.BROKEN;
        }
        if (frameLeft == 0) {
            if (progress == Envelope.Progress.COMPLETE) {
                deliver();
            } else {
                envelope = new Envelope();
                sink.onUnreadable(null, "its frame is not one msgpack map of the stated length");
            }
            prefixFill = 0;
            progress = Envelope.Progress.INCOMPLETE;
        }
    }

    private void deliver() {
        Envelope whole = envelope;
        envelope = new Envelope();
        byte[] body = whole.body();
        if (body == null) {
            sink.onUnreadable(null, whole.whyNoBody());
        } else {
            SaltEvent.parse(body, sink);
        }
    }

    private static SluiceException broken(String why) {
        return new SluiceException(
                SluiceException.Reason.PROTOCOL,
                "the stream is not Salt's events: " + why + "; check that the address names Salt's event bus");
    }
}
