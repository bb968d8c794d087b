package dev.sluice.core.hub;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.log.LogReader;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/** Shows a test what really entered a hub's log. */
public final class LogTap {
    private final EventLog log;
    private final LogReader reader;
    private long position;

    public LogTap(HubCore hub) {
        log = hub.log();
        reader = new LogReader(log);
        position = log.head();
    }

    /** The events appended since the last call, which must come before the writer loop can evict them. */
    public List<Entry> fresh() {
        return freshBefore(log.head());
    }

    /** The position after the last event that it has shown. */
    public long position() {
        return position;
    }

    /** The same up to a position, which may be past the head: a store can recover what its hub had not shown yet. */
    public List<Entry> freshBefore(long end) {
        var entries = new ArrayList<Entry>();
        while (position < end) {
            position = reader.load(position);
            int length = Envelope.payloadLength(reader.page().getLong(reader.offset()));
            ByteBuffer payload = ByteBuffer.allocate(length);
            log.get(position - length, payload, 0, length);
            String tag = new String(reader.tag(), 0, reader.tagLength(), StandardCharsets.UTF_8);
            entries.add(new Entry(tag, hash(payload.array()), position));
        }
        return entries;
    }

    public static int hash(byte[] payload) {
        var crc = new CRC32();
        crc.update(payload);
        return (int) crc.getValue();
    }

    public record Entry(String tag, int payloadHash, long end) {}
}
