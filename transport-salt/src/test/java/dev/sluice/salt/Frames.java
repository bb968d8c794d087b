package dev.sluice.salt;

import dev.sluice.Event;
import dev.sluice.Payload;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Builds streams, and collects what a reader makes of one. */
final class Frames implements FrameReader.Sink {
    final List<Event> events = new ArrayList<>();

    /** Each frame's tag, after a question mark if it was unreadable. */
    final List<String> outline = new ArrayList<>();

    final List<String> reasons = new ArrayList<>();
    final FrameReader reader = new FrameReader(this);

    static Frames read(byte[] stream, int step) {
        var frames = new Frames();
        for (int at = 0; at < stream.length; at += step) {
            frames.reader.feed(ByteBuffer.wrap(stream, at, Math.min(step, stream.length - at)));
        }
        return frames;
    }

    static byte[] event(Framing framing, String tag) {
        return framing.frame(tag, Payload.of(Map.of("n", 1)));
    }

    /** Any bytes in the place of a frame's map. */
    static byte[] framed(Framing framing, byte[] map) {
        return framing == Framing.BARE
                ? map
                : ByteBuffer.allocate(4 + map.length)
                        .putInt(map.length)
                        .put(map)
                        .array();
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    static byte[] join(byte[]... parts) {
        var out = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            out.writeBytes(part);
        }
        return out.toByteArray();
    }

    @Override
    public void onEvent(SaltEvent event) {
        events.add(event);
        outline.add(event.tag());
    }

    @Override
    public void onUnreadable(String tag, String why) {
        outline.add(tag == null ? "?" : "?" + tag);
        reasons.add(why);
    }
}
