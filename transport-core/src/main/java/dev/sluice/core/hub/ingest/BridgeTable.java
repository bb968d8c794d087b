package dev.sluice.core.hub.ingest;

import dev.sluice.SluiceException;
import dev.sluice.client.BridgeClaim;
import dev.sluice.client.BridgeState;
import dev.sluice.client.BridgeStep;
import dev.sluice.core.hub.store.StateKey;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of every bridge into this hub, under its verified identity and its name. A store keeps each change together with
 * the event that caused it. docs/storage.md gives the layout, which every later version must read.
 */
final class BridgeTable {
    private final Map<String, Map<String, Entry>> byIdentity = new HashMap<>();
    private final Journal journal;
    private final int maxNames;
    private long lastId;

    /** Makes one in which each identity may have this many names. */
    BridgeTable(Journal journal, int maxNames) {
        this.journal = journal;
        this.maxNames = maxNames;
        journal.recovered().forEach((key, value) -> {
            if (key.kind() == StateKey.BRIDGE) {
                recover(key.id(), ByteBuffer.wrap(value));
            }
        });
    }

    /** Fences the name's last holder, and returns the state from which the new one goes on. */
    BridgeState claim(String who, BridgeClaim claim) {
        Map<String, Entry> names = namesOf(who);
        if (!names.containsKey(claim.name()) && names.size() >= maxNames) {
            throw new SluiceException(
                    SluiceException.Reason.LIMIT,
                    "too many bridges: the hub keeps " + maxNames + " names for " + Text.quote(who)
                            + "; use one of those, or raise maxConnections");
        }
        Entry entry = names.computeIfAbsent(claim.name(), name -> new Entry(++lastId, who, name));
        entry.change(entry.state.claimedBy(claim));
        return entry.state;
    }

    BridgeState stateOf(String who, BridgeStep step) {
        Entry entry = find(who, step);
        return entry == null ? BridgeState.NONE : entry.state;
    }

    /** Takes a step if it is the next, and says whether it was. Its event must be appended before the next commit. */
    boolean take(String who, BridgeStep step) {
        Entry entry = find(who, step);
        if (entry == null || !entry.state.isNext(step)) {
            return false;
        }
        entry.change(entry.state.after(step));
        return true;
    }

    private @Nullable Entry find(String who, BridgeStep step) {
        return byIdentity.getOrDefault(who, Map.of()).get(step.claim().name());
    }

    private Map<String, Entry> namesOf(String who) {
        return byIdentity.computeIfAbsent(who, unused -> new HashMap<>());
    }

    private void recover(long id, ByteBuffer in) {
        var entry = new Entry(id, getText(in), getText(in));
        String cursor = getText(in);
        entry.state = new BridgeState(in.getLong(), in.getLong(), in.getLong(), cursor);
        namesOf(entry.who).put(entry.name, entry);
        lastId = Math.max(lastId, id);
    }

    private static String getText(ByteBuffer in) {
        byte[] bytes = new byte[in.getShort()];
        in.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private final class Entry {
        final long id;
        final String who;
        final String name;
        BridgeState state = BridgeState.NONE;
        private boolean unsaved;

        Entry(long id, String who, String name) {
            this.id = id;
            this.who = who;
            this.name = name;
        }

        void change(BridgeState next) {
            if (!unsaved) {
                unsaved = true;
                journal.beforeCommit(this::save);
            }
            state = next;
        }

        private void save() {
            unsaved = false;
            List<byte[]> texts = Stream.of(who, name, state.cursor())
                    .map(text -> text.getBytes(StandardCharsets.UTF_8))
                    .toList();
            ByteBuffer out = ByteBuffer.allocate(3 * Long.BYTES
                    + texts.stream().mapToInt(text -> Short.BYTES + text.length).sum());
            texts.forEach(text -> out.putShort((short) text.length).put(text));
            out.putLong(state.holder()).putLong(state.generation()).putLong(state.number());
            journal.put(new StateKey(StateKey.BRIDGE, id, 0), out.array());
        }
    }
}
