package dev.sluice.compatibility.wire;

import java.nio.ByteBuffer;
import java.util.List;

/** Writes messages as the release does. */
final class Encoder {
    private static final int MAX_BYTES = 1 << 20;

    private Encoder() {}

    /** The frames of one message, or of one stream's events, which share frames as long as they fit. */
    static ByteBuffer frames(List<Message> messages) {
        Message first = messages.get(0);
        ByteBuffer rest = stream(messages);
        ByteBuffer out = ByteBuffer.allocate(rest.remaining() + first.kind().maxLength());
        do {
            int start = out.position();
            out.putInt(0).put((byte) first.kind().code);
            first.kind().fields().forEach(field -> field.write(first.get(field.name()), out));
            int room = first.kind().maxLength() - (out.position() - start - Integer.BYTES);
            int chunk = Math.min(room, rest.remaining());
            out.put(rest.slice(rest.position(), chunk));
            rest.position(rest.position() + chunk);
            out.putInt(start, out.position() - start - Integer.BYTES);
        } while (rest.hasRemaining());
        return out.flip();
    }

    /** The bytes that follow the fields of these messages' frames. */
    static ByteBuffer stream(List<Message> messages) {
        ByteBuffer out = ByteBuffer.allocate(MAX_BYTES);
        for (Message message : messages) {
            if (message.kind() == Kind.STATUS) {
                out.put(Field.bytes(message.get("status")));
            } else if (message.kind().carriesEvents()) {
                writeEvent(message, out);
            }
        }
        return out.flip();
    }

    private static void writeEvent(Message event, ByteBuffer out) {
        byte[] payload = Field.bytes(event.get("payload"));
        byte[] tag = Field.text(event.get("tag"));
        out.putInt(payload.length).putChar((char) tag.length);
        if (event.kind() == Kind.DELIVER) {
            byte[] identity = Field.text(event.get("identity"));
            byte[] name = Field.text(event.get("name"));
            out.putChar((char) (2 + identity.length + name.length));
            out.putLong(event.number("position")).putLong(event.number("time"));
            out.put((byte) event.number("proof"))
                    .put((byte) identity.length)
                    .put(identity)
                    .put(name);
        }
        out.put(tag).put(payload);
    }
}
