package dev.sluice.core.hub.group;

import dev.sluice.Membership;
import dev.sluice.core.hub.store.StateKey;
import dev.sluice.core.wire.GroupFrames;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Glob;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps the store's records of one group up to date, and reads them back. A record is named by its kind, the group's id
 * and a number. Only what has changed is written, so a save costs no more than the work since the last.
 */
public final class GroupRecords {
    private static final byte[] DELETED = {};

    private final Definition definition;
    private final Ledger ledger;
    private final Set<Item> changed = new LinkedHashSet<>();
    private byte[] progress = DELETED;

    /** Starts following a group's books. */
    public GroupRecords(Definition definition, Ledger ledger) {
        this.definition = definition;
        this.ledger = ledger;
        changed.addAll(ledger.items.values());
        ledger.changed = changed;
    }

    /** Reads all the groups in a store's state. */
    public static List<GroupRecords> recover(Map<StateKey, byte[]> state, long end, int stretchShift) {
        var groups = new LinkedHashMap<Long, GroupRecords>();
        state.forEach((key, value) -> {
            if (key.kind() == StateKey.GROUP) {
                groups.put(key.id(), read(key.id(), ByteBuffer.wrap(value), state, end, stretchShift));
            }
        });
        state.forEach((key, value) -> {
            GroupRecords group = groups.get(key.id());
            if (group != null && key.kind() == StateKey.GROUP_MARK) {
                group.readMark(key.item(), ByteBuffer.wrap(value), end);
            } else if (group != null && key.kind() == StateKey.GROUP_ITEM) {
                group.readItem(key.item(), ByteBuffer.wrap(value));
            }
        });
        return List.copyOf(groups.values());
    }

    /** The group's definition. */
    public Definition definition() {
        return definition;
    }

    /** The group's books. */
    public Ledger ledger() {
        return ledger;
    }

    /** Adds what has changed since the last call. It must be stored all together or not at all. */
    public void save(Map<StateKey, byte[]> out) {
        Positions positions = ledger.positions;
        if (progress.length == 0) {
            out.put(key(StateKey.GROUP, 0), definitionBytes());
        }
        byte[] now = ByteBuffer.allocate(6 * Long.BYTES)
                .putLong(positions.floor())
                .putLong(positions.lostBefore)
                .putLong(positions.unreported)
                .putLong(ledger.redeliveries)
                .putLong(ledger.deadLetters)
                .putLong(ledger.lost)
                .array();
        if (!Arrays.equals(now, progress)) {
            progress = now;
            out.put(key(StateKey.GROUP_PROGRESS, 0), now);
        }
        positions.forgotten.forEach(number -> out.put(key(StateKey.GROUP_MARK, number), DELETED));
        positions.forgotten.clear();
        for (Positions.Mark mark : positions.marks.values()) {
            if (mark.position != mark.saved) {
                mark.saved = mark.position;
                byte[] rule = utf8(mark.rule.toString());
                ByteBuffer value = ByteBuffer.allocate(Long.BYTES + Short.BYTES + rule.length);
                putBytes(value.putLong(mark.position), rule);
                out.put(key(StateKey.GROUP_MARK, mark.number), value.array());
            }
        }
        for (Item item : changed) {
            item.saved = true;
            // A gap's key may have been given to another since.
            Item present = ledger.items.get(item.key);
            out.put(key(StateKey.GROUP_ITEM, item.key), present == null ? DELETED : bytesOf(present));
        }
        changed.clear();
    }

    /** Adds the deletion of all its records. */
    public void delete(Map<StateKey, byte[]> out) {
        ledger.positions.forgotten.forEach(number -> out.put(key(StateKey.GROUP_MARK, number), DELETED));
        changed.forEach(item -> out.put(key(StateKey.GROUP_ITEM, item.key), DELETED));
        out.put(key(StateKey.GROUP, 0), DELETED);
        out.put(key(StateKey.GROUP_PROGRESS, 0), DELETED);
        ledger.positions.marks.values().forEach(mark -> out.put(key(StateKey.GROUP_MARK, mark.number), DELETED));
        ledger.items.keySet().forEach(item -> out.put(key(StateKey.GROUP_ITEM, item), DELETED));
    }

    private static GroupRecords read(long id, ByteBuffer in, Map<StateKey, byte[]> state, long end, int stretchShift) {
        boolean ordered = in.get() != 0;
        String name = text(getBytes(in));
        var patterns = new ArrayList<String>();
        for (int left = in.getShort(); left > 0; left--) {
            patterns.add(text(getBytes(in)));
        }
        // Should damage have taken this record, the group starts over and repeats rather than skips.
        byte[] saved = state.getOrDefault(new StateKey(StateKey.GROUP_PROGRESS, id, 0), new byte[6 * Long.BYTES]);
        ByteBuffer progress = ByteBuffer.wrap(saved);
        var ledger = new Ledger(Math.min(progress.getLong(), end), ordered, stretchShift);
        ledger.positions.lostBefore = Math.min(progress.getLong(), end);
        ledger.positions.unreported = progress.getLong();
        ledger.redeliveries = progress.getLong();
        ledger.deadLetters = progress.getLong();
        ledger.lost = progress.getLong();
        var records = new GroupRecords(new Definition(id, name, List.copyOf(patterns), ordered), ledger);
        records.progress = saved;
        return records;
    }

    private void readMark(long number, ByteBuffer in, long end) {
        long position = in.getLong();
        String rule = text(getBytes(in));
        Positions positions = ledger.positions;
        Positions.Mark mark =
                positions.marks.computeIfAbsent(rule, key -> new Positions.Mark(number, Glob.compile(rule)));
        mark.saved = position;
        mark.position = Math.min(position, end);
        positions.furthest = Math.max(positions.furthest, mark.position);
        positions.lastMark = Math.max(positions.lastMark, number + 1);
    }

    private void readItem(long key, ByteBuffer in) {
        var item = new Item(key, in.getInt(), getBytes(in));
        item.failures = in.get();
        item.suspect = in.get() != 0;
        item.error = text(getBytes(in));
        item.gap = in.get() != 0 ? GroupFrames.Loss.getGap(in) : null;
        item.saved = true;
        ledger.restore(item);
    }

    private byte[] definitionBytes() {
        ByteBuffer out = ByteBuffer.allocate(2 * Wire.MAX_CONTROL_FRAME);
        putBytes(out.put((byte) (definition.ordered() ? 1 : 0)), utf8(definition.name()));
        out.putShort((short) definition.patterns().size());
        definition.patterns().forEach(pattern -> putBytes(out, utf8(pattern)));
        return Arrays.copyOf(out.array(), out.position());
    }

    /** An attempt that the hub's own death cuts short counts, but is never an event's last. */
    private static byte[] bytesOf(Item item) {
        int failures = item.state == Item.State.IN_FLIGHT
                ? Math.min(item.failures + 1, Membership.MAX_ATTEMPTS - 1)
                : item.failures;
        byte[] error = utf8(item.error);
        ByteBuffer out = ByteBuffer.allocate(20 + item.tag.length + error.length);
        putBytes(out.putInt(item.size), item.tag);
        putBytes(out.put((byte) failures).put((byte) (item.suspect ? 1 : 0)), error);
        out.put((byte) (item.gap != null ? 1 : 0));
        if (item.gap != null) {
            GroupFrames.Loss.putGap(out, item.gap);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private StateKey key(int kind, long number) {
        return new StateKey(kind, definition.id(), number);
    }

    private static void putBytes(ByteBuffer out, byte[] bytes) {
        out.putShort((short) bytes.length).put(bytes);
    }

    private static byte[] getBytes(ByteBuffer in) {
        byte[] bytes = new byte[in.getShort()];
        in.get(bytes);
        return bytes;
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String text(byte[] utf8) {
        return new String(utf8, StandardCharsets.UTF_8);
    }
}
