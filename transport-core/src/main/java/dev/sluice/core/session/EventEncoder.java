package dev.sluice.core.session;

import dev.sluice.Payload;
import dev.sluice.client.Extras;
import dev.sluice.client.PublishQueue;
import dev.sluice.core.wire.Extension;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Turns the publish queue's events into frames, a buffer at a time. An event goes on in the next frame or buffer wherever one
 * ends.
 */
final class EventEncoder {
    private static final int MAX_HEAD = Wire.PUBLISH_HEADER + Text.MAX_TAG_BYTES;
    private static final byte[] NO_TAG = {};

    private long index;

    /** How much of the current event's payload is out, or -1 if not even its head is. */
    private int done = -1;

    /** What is left of the current event's extension. */
    private @Nullable ByteBuffer extension;

    private long hubFeatures;
    private boolean barred;

    /** The first event that is not wholly encoded. */
    long index() {
        return index;
    }

    /** Whether it has stopped at an event that needs a feature which the hub lacks. */
    boolean isBarred() {
        return barred;
    }

    void setHubFeatures(long features) {
        hubFeatures = features;
    }

    void rewind(long first) {
        index = first;
        done = -1;
        extension = null;
        barred = false;
    }

    /** Encodes events before {@code end} while they fit, leaving room for one frame without a body. */
    void encode(PublishQueue queue, long end, ByteBuffer out, int limit) {
        int stop = limit - Wire.FRAME_HEADER;
        while (index < end && !barred && stop - out.position() > Wire.FRAME_HEADER + MAX_HEAD) {
            int start = Wire.beginFrame(out, Wire.PUBLISH);
            fillFrame(queue, end, out, Math.min(stop, start + Integer.BYTES + Wire.MAX_FRAME));
            if (out.position() == start + Wire.FRAME_HEADER) {
                out.position(start);
            } else {
                Wire.endFrame(out, start);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // The same object need not be encoded again; an equal one merely is.
    private void fillFrame(PublishQueue queue, long end, ByteBuffer out, int stop) {
        String lastTag = null;
        byte[] tag = NO_TAG;
        while (index < end) {
            Payload payload = queue.payload(index);
            if (done < 0) {
                if (stop - out.position() < MAX_HEAD) {
                    return;
                }
                Extras extras = queue.extras(index);
                if (extras != null && !beginExtension(extras)) {
                    return;
                }
                String text = queue.tag(index);
                if (text != lastTag) {
                    lastTag = text;
                    tag = text.getBytes(StandardCharsets.UTF_8);
                }
                out.putInt(payload.size())
                        .putShort((short) (extras == null ? tag.length : tag.length | Extension.FLAG))
                        .put(tag);
                done = 0;
            }
            if (extension != null && !putExtension(extension, out, stop)) {
                return;
            }
            int step = Math.min(payload.size() - done, stop - out.position());
            payload.copyTo(done, step, out);
            done += step;
            if (done < payload.size()) {
                return;
            }
            done = -1;
            index++;
        }
    }

    private boolean beginExtension(Extras extras) {
        barred = !Features.has(hubFeatures, extras.step() == null ? Features.HEADERS : Features.BRIDGES);
        extension = barred ? null : new Extension(extras.headers(), extras.step()).encode();
        return !barred;
    }

    /** Says whether all of it is out. */
    private boolean putExtension(ByteBuffer left, ByteBuffer out, int stop) {
        int step = Math.min(left.remaining(), stop - out.position());
        out.put(left.slice(left.position(), step));
        extension = left.position(left.position() + step).hasRemaining() ? left : null;
        return extension == null;
    }
}
