package dev.sluice.core.hub;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.log.LogReader;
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
    }

    /** The events appended since the last call, which must come before the writer loop can evict them. */
    public List<Entry> fresh() {
        var entries = new ArrayList<Entry>();
        while (position < log.head()) {
            position = reader.load(position);
            ByteBuffer payload = ByteBuffer.allocate(reader.payloadLength());
            log.get(position - reader.payloadLength(), payload, 0, reader.payloadLength());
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
