package dev.sluice.salt;

import dev.sluice.Data;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.syntax.Text;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event from Salt, which names no sender and has no cursor. */
final class SaltEvent implements Event {
    private static final Sender NOBODY = new Sender(Sender.Proof.NONE, "", "");

    /** Salt sets no limit, but a tag is decoded and matched on the reader loop. */
    private static final int MAX_TAG_BYTES = 1 << 20;

    private final String tag;
    private final Payload payload;
    private final long arrivalMillis = System.currentTimeMillis();
    private @Nullable Data data; // Racy, as in Payload: any thread may decode it anew.

    private SaltEvent(String tag, Payload payload) {
        this.tag = tag;
        this.payload = payload;
    }

    /** Reads a frame's body, which is the tag, two line feeds and the payload. The event keeps the array. */
    static void parse(byte[] body, FrameReader.Sink sink) {
        int tagEnd = 0;
        while (tagEnd + 1 < body.length && (body[tagEnd] != '\n' || body[tagEnd + 1] != '\n')) {
            tagEnd++;
        }
        int start = tagEnd + 2;
        if (start > body.length || tagEnd > MAX_TAG_BYTES || !Utf8.isValid(body, 0, tagEnd)) {
            sink.onUnreadable(null, "its body does not start with a tag of up to 1 MiB of UTF-8 and two line feeds");
            return;
        }
        String tag = new String(body, 0, tagEnd, StandardCharsets.UTF_8);
        try {
            PayloadWalk.walk(body, start, body.length, Token.Kind.MAP, (token, from, content, depth, isKey) -> {});
        } catch (PayloadWalk.Flaw flaw) {
            sink.onUnreadable(tag, "the payload of " + Text.quote(tag) + " " + flaw.getMessage());
            return;
        }
        sink.onEvent(new SaltEvent(tag, Payload.wrap(body, start, body.length - start)));
    }

    @Override
    public String tag() {
        return tag;
    }

    @Override
    public Payload payload() {
        return payload;
    }

    @Override
    public Data data() {
        Data decoded = data;
        if (decoded == null) {
            decoded = payload.decode(SaltTime::instantOrSame);
            data = decoded;
        }
        return decoded;
    }

    @Override
    public Instant time() {
        return Instant.ofEpochMilli(arrivalMillis);
    }

    @Override
    public Sender sender() {
        return NOBODY;
    }

    @Override
    public String cursor() {
        return "";
    }

    @Override
    public String toString() {
        return "Event[" + Text.quote(tag) + ", " + payload.size() + " bytes]";
    }
}
