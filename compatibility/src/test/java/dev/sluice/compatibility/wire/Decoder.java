package dev.sluice.compatibility.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads one direction of a connection as the release does: it skips optional frames and ignores added fields. */
final class Decoder {
    private static final int STREAM_BYTES = 1 << 20;
    private static final int PUBLISH_HEADER = 6;
    private static final int DELIVER_HEADER = 24;

    /** What has arrived of unfinished events and of an unfinished status. */
    private final Map<String, ByteBuffer> streams = new HashMap<>();

    /** The next frame, with its length. */
    static ByteBuffer readFrame(SocketChannel channel) throws IOException {
        int length = fill(channel, ByteBuffer.allocate(Integer.BYTES)).getInt();
        assertThat(length).as("a frame's length").isBetween(1, Kind.PUBLISH.maxLength());
        return fill(channel, ByteBuffer.allocate(Integer.BYTES + length).putInt(length));
    }

    /** The messages that this frame completes. */
    List<Message> decode(ByteBuffer frame) {
        ByteBuffer in = frame.duplicate();
        int length = in.getInt();
        int code = Byte.toUnsignedInt(in.get());
        if (code >= Kind.FIRST_OPTIONAL) {
            assertThat(length).as("the length of optional frame %d", code).isLessThanOrEqualTo(Kind.PING.maxLength());
            return List.of();
        }
        Kind kind = Kind.of(code).orElseThrow(() -> new AssertionError("the release knows no frame type " + code));
        assertThat(length).as("the length of %s", kind).isLessThanOrEqualTo(kind.maxLength());
        var message = new Message(kind, new LinkedHashMap<>());
        kind.fields().forEach(field -> message.fields().put(field.name(), field.read(in)));
        if (!kind.carriesEvents() && kind != Kind.STATUS) {
            return List.of(message);
        }
        ByteBuffer stream = streams.computeIfAbsent(message.sub(), key -> ByteBuffer.allocate(STREAM_BYTES));
        stream.put(in).flip();
        var whole = new ArrayList<Message>();
        if (kind == Kind.STATUS && message.number("last") == 1) {
            message.fields().put("status", Field.readBytes(stream, stream.remaining()));
            whole.add(message);
        }
        while (kind.carriesEvents() && hasEvent(kind, stream)) {
            whole.add(readEvent(message, stream));
        }
        stream.compact();
        return whole;
    }

    private static boolean hasEvent(Kind kind, ByteBuffer stream) {
        int at = stream.position();
        int header = kind == Kind.PUBLISH ? PUBLISH_HEADER : DELIVER_HEADER;
        if (stream.remaining() < header) {
            return false;
        }
        int sender = kind == Kind.PUBLISH ? 0 : stream.getChar(at + 6);
        return stream.remaining() >= header + stream.getInt(at) + stream.getChar(at + 4) + sender;
    }

    private static Message readEvent(Message frame, ByteBuffer in) {
        var fields = new LinkedHashMap<>(frame.fields());
        int payload = in.getInt();
        int tag = in.getChar();
        if (frame.kind() == Kind.DELIVER) {
            int sender = in.getChar();
            fields.put("position", Long.toString(in.getLong()));
            fields.put("time", Long.toString(in.getLong()));
            fields.put("proof", Byte.toString(in.get()));
            int identity = Byte.toUnsignedInt(in.get());
            fields.put("identity", Field.readText(in, identity));
            fields.put("name", Field.readText(in, sender - 2 - identity));
        }
        fields.put("tag", Field.readText(in, tag));
        fields.put("payload", Field.readBytes(in, payload));
        return new Message(frame.kind(), fields);
    }

    private static ByteBuffer fill(SocketChannel channel, ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new EOFException();
            }
        }
        return buffer.flip();
    }
}
