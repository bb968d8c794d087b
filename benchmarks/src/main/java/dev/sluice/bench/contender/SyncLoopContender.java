package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.Payload;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The disk's limit, and no bus. The publishing thread appends a batch of tags and payloads to a file, syncs it, and calls
 * the receivers itself. There is no socket and no checksum.
 */
final class SyncLoopContender implements Contender {
    private static final int BATCH_BYTES = 4 << 20;
    private static final long FILE_BYTES = 1L << 30;

    private final ByteBuffer batch = ByteBuffer.allocateDirect(BATCH_BYTES);
    private final List<Map.Entry<String, byte[]>> events = new ArrayList<>();
    private final List<Receiver> receivers = new ArrayList<>();
    private final FileChannel file;

    SyncLoopContender(Resources owner, Path disk) throws IOException {
        file = owner.add(FileChannel.open(disk.resolve("events"), CREATE_NEW, WRITE));
    }

    @Override
    public void subscribe(String family, Receiver receiver) {
        receivers.add(receiver);
    }

    @Override
    public void publish(String tag, byte[] payload) throws IOException {
        if (batch.remaining() < Tags.LENGTH + payload.length) {
            push();
        }
        batch.put(tag.getBytes(UTF_8)).put(payload);
        events.add(Map.entry(tag, payload));
    }

    @Override
    public void push() throws IOException {
        if (events.isEmpty()) {
            return;
        }
        if (file.position() > FILE_BYTES) {
            file.truncate(0);
        }
        for (batch.flip(); batch.hasRemaining(); ) {
            file.write(batch);
        }
        file.force(false);
        receivers.forEach(
                receiver -> events.forEach(event -> receiver.onEvent(event.getKey(), Payload.wrap(event.getValue()))));
        events.clear();
        batch.clear();
    }
}
