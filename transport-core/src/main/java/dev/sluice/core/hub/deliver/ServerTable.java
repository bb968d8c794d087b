package dev.sluice.core.hub.deliver;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every server, and the choice of one for a request. */
final class ServerTable {
    private static final int MAX_PER_CLIENT = 256;
    private static final int MAX_SERVERS = 32_768;
    private static final int VISIT_COST = 16;

    /** The most that one request may spend on trying patterns, which is a few milliseconds. */
    private static final long MAX_PATTERN_COST = 2_000_000;

    private final KeyTable<Entry> table;
    private final Map<Entry, KeyTable.Slot<Entry>> slots = new HashMap<>();
    private long choices;
    private long cost;

    ServerTable(long seed) {
        this.table = new KeyTable<>(seed);
    }

    /** Adds a server, or throws the refusal. */
    void add(Caller owner, int id, Glob pattern) {
        if (!owner.access().mayServe(pattern)) {
            throw owner.access().denied("serve " + Text.quote(pattern.toString()));
        }
        if (owner.servers.size() >= MAX_PER_CLIENT) {
            throw CallErrors.tooMany("servers in one client", MAX_PER_CLIENT, "serve wider patterns");
        }
        if (slots.size() >= MAX_SERVERS) {
            throw CallErrors.tooMany("servers in the hub", MAX_SERVERS, "serve wider patterns");
        }
        var entry = new Entry(owner, id, pattern);
        owner.servers.put(id, entry);
        slots.put(entry, table.add(IndexKey.of(pattern), entry));
    }

    void remove(Caller owner, int id) {
        Entry entry = owner.servers.remove(id);
        if (entry != null) {
            table.remove(Objects.requireNonNull(slots.remove(entry)));
        }
    }

    /** The matching server whose client has the fewest requests open, and of those the one that has waited longest. */
    Entry choose(String tag, byte[] tagBytes) {
        var search = new Search(tagBytes);
        // The table reads whole words.
        table.visit(Arrays.copyOf(tagBytes, tagBytes.length + Long.BYTES), tagBytes.length, search);
        cost += search.patternCost;
        Entry best = search.best;
        if (best == null && search.patternCost > MAX_PATTERN_COST) {
            throw new SluiceException(
                    Reason.LIMIT,
                    "too many servers' patterns had to be tried on " + Text.quote(tag)
                            + ", so the request was not run; give them more literal text");
        }
        if (best == null) {
            throw CallErrors.noServer(tag);
        }
        best.chosenAt = ++choices;
        return best;
    }

    /** What choosing has cost since the last call. */
    long takeCost() {
        long taken = cost;
        cost = 0;
        return taken;
    }

    /** One server. */
    static final class Entry {
        private final Caller owner;
        private final int id;
        private final Glob pattern;
        private final int weight;
        private long chosenAt;

        private Entry(Caller owner, int id, Glob pattern) {
            this.owner = owner;
            this.id = id;
            this.pattern = pattern;
            this.weight = TagFilter.weightOf(pattern);
        }

        Caller owner() {
            return owner;
        }

        int id() {
            return id;
        }

        private boolean isIdlerThan(Entry other) {
            int busier = owner.taken.size() - other.owner.taken.size();
            return busier < 0 || (busier == 0 && chosenAt < other.chosenAt);
        }
    }

    private final class Search implements Consumer<Entry> {
        private final byte[] tag;
        private long patternCost;
        private @Nullable Entry best;

        Search(byte[] tag) {
            this.tag = tag;
        }

        /** The rules come first, so that a tag which a client may not serve costs none of its patterns. */
        @Override
        public void accept(Entry entry) {
            cost += VISIT_COST;
            if (patternCost <= MAX_PATTERN_COST
                    && (best == null || entry.isIdlerThan(best))
                    && entry.owner.access().mayServe(tag, tag.length)
                    && entry.owner.isPublisher()) {
                patternCost += (long) entry.weight * tag.length;
                if (entry.pattern.matches(tag, tag.length)) {
                    best = entry;
                }
            }
        }
    }
}
