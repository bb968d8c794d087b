package dev.sluice.core.hub.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** The state that every segment starts with, as of the last commit. Not thread-safe. */
final class State {
    /** Runs whose events are all gone are remembered for a while, so that their cursors are known as too old. */
    private static final int MAX_EXPIRED_EPOCHS = 64;

    private static final int MAX_EPOCHS = 10_000;

    private final Map<StateKey, byte[]> values = new LinkedHashMap<>();

    /** Where each run ended, oldest first. */
    private final Map<Long, Long> epochEnds = new LinkedHashMap<>();

    /** Sets a value. An empty one deletes the key. */
    void put(StateKey key, byte[] value) {
        if (key.kind() == StateKey.EPOCH) {
            endEpoch(key.id(), ByteBuffer.wrap(value).getLong());
        } else if (value.length == 0) {
            values.remove(key);
        } else {
            values.put(key, value);
        }
    }

    void endEpoch(long epoch, long position) {
        epochEnds.put(epoch, position);
    }

    /** A session that may have lost a record would take a repeat for a new event, so its client must start anew. */
    void forgetSessions() {
        values.keySet().removeIf(key -> key.kind() == StateKey.SESSION);
    }

    void forgetOldEpochs(long oldestPosition) {
        long expired =
                epochEnds.values().stream().filter(end -> end < oldestPosition).count();
        long excess = Math.max(expired - MAX_EXPIRED_EPOCHS, epochEnds.size() - MAX_EPOCHS);
        epochEnds.keySet().stream().limit(Math.max(0, excess)).toList().forEach(epochEnds::remove);
    }

    Map<StateKey, byte[]> values() {
        return new LinkedHashMap<>(values);
    }

    Map<Long, Long> epochEnds() {
        return Map.copyOf(epochEnds);
    }

    void writeTo(RecordWriter out) throws IOException {
        for (Map.Entry<Long, Long> epoch : epochEnds.entrySet()) {
            byte[] end =
                    ByteBuffer.allocate(Long.BYTES).putLong(epoch.getValue()).array();
            out.state(new StateKey(StateKey.EPOCH, epoch.getKey(), 0), end);
        }
        out.state(values);
    }
}
