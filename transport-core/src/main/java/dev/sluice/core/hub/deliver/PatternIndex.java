package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.LogReader;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.wire.GapRecord;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Glob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the subscriptions that want an event, trying only patterns whose literal text the tag has.
 *
 * <p>Patterns that no key tells apart could make each event cost any amount. So each client may cost an event a little,
 * and all share a small allowance beyond that. When that is used up, the subscription that would be tried next is put out
 * of the index, and goes on in {@link CatchUp} at its own pace.
 */
final class PatternIndex {
    private static final int FREE_COST = 256;
    private static final int FREE_COST_PER_TAG_BYTE = 8;
    private static final int SHARED_COST_PER_EVENT = 1024;
    private static final int MAX_SHARED_COST = 2_000_000;
    private static final int VISIT_COST = 8;
    private static final int MAX_RULES_AS_KEYS = 16;

    private final KeyTable<Candidate> table;
    private final Set<Entry> entries = new LinkedHashSet<>();
    private final Consumer<Candidate> visitor = this::visit;
    private @Nullable Follower[] found = new Follower[16];
    private final List<Entry> expelled = new ArrayList<>();
    private int foundCount;

    /** The version of the tag for which the subscriptions found are still right. */
    private long foundFor = -1;

    /** The start of the further tags for which they are right. */
    private final TagStart foundForStart = new TagStart();

    /** Whether the search has tried nothing but prefixes. */
    private boolean onlyPrefixes;

    private long searches;
    private long shared = MAX_SHARED_COST;
    private long cost;
    private @Nullable LogReader event;

    PatternIndex(long seed) {
        this.table = new KeyTable<>(seed);
    }

    /** A tag must match both a pattern and a rule, so the subscription is filed under whichever say more about it. */
    Entry add(Follower subscription, TagFilter filter) {
        forgetFound();
        var entry = new Entry(subscription, filter);
        entries.add(entry);
        List<Glob> rules = filter.access().receiveRules();
        boolean byRules = !filter.access().isUnrestricted()
                && filter.patterns().stream().noneMatch(DeadLetters::maySelectAny)
                && rules.size() <= MAX_RULES_AS_KEYS
                && leastLiteralText(rules) > leastLiteralText(filter.patterns());
        for (Glob glob : byRules ? rules : filter.patterns()) {
            var candidate = new Candidate(entry, byRules ? null : glob, TagFilter.weightOf(glob));
            entry.slots.add(table.add(IndexKey.of(glob), candidate));
        }
        return entry;
    }

    /** Finds the subscriptions for the event that a reader has loaded, and says how many there are. */
    int find(LogReader loaded, Slice slice) {
        if (foundForStart.covers(loaded)) {
            return foundCount;
        }
        if (loaded.tagVersion() == foundFor) {
            foundForStart.keepWhole(loaded);
            return foundCount;
        }
        event = loaded;
        searches++;
        foundCount = 0;
        cost = 0;
        onlyPrefixes = table.hasOnlyPrefixes();
        long sharedBefore = shared;
        shared = Math.min(MAX_SHARED_COST, shared + SHARED_COST_PER_EVENT);
        if (GapRecord.isGap(loaded.tag()[0])) {
            // A gap has patterns in place of a tag, so no key finds its subscriptions.
            entries.forEach(entry -> visit(new Candidate(entry, null, 0)));
        } else {
            table.visit(loaded.tag(), loaded.tagLength(), visitor);
        }
        slice.spend(cost);
        forgetFound();
        // A run of like tags costs one search, unless that must be paid for each time.
        if (shared >= sharedBefore) {
            foundFor = loaded.tagVersion();
            if (onlyPrefixes) {
                foundForStart.keep(loaded, table.longestPrefix());
            }
        }
        for (int i = 0; i < expelled.size(); i++) {
            expelled.get(i).subscription.leaveIndex();
        }
        expelled.clear();
        return foundCount;
    }

    /** Tells for which further events the subscriptions that the last search found are right. */
    TagStart foundForStart() {
        return foundForStart;
    }

    /** One of the subscriptions that the last search found. */
    Follower found(int index) {
        return Objects.requireNonNull(found[index]);
    }

    private void forgetFound() {
        foundFor = -1;
        foundForStart.forget();
    }

    private void visit(Candidate candidate) {
        LogReader tag = Objects.requireNonNull(event);
        Entry entry = candidate.entry;
        ClientSearch client = entry.client;
        onlyPrefixes &= candidate.pattern != null && candidate.weight == 0 && client.access.isUnrestricted();
        if (client.search != searches) {
            client.search = searches;
            client.free = FREE_COST + (long) FREE_COST_PER_TAG_BYTE * tag.tagLength();
            client.mayRead = TagFilter.mayReceive(client.access, tag.tag(), tag.tagLength());
        }
        if (entry.settledIn == searches || !client.mayRead) {
            charge(client, VISIT_COST);
            if (entry.settledIn != searches && !canPay(client)) {
                expel(entry);
            }
        } else if (!canPay(client)) {
            expel(entry);
        } else if (matches(candidate, tag)) {
            entry.settledIn = searches;
            if (foundCount == found.length) {
                found = Arrays.copyOf(found, 2 * foundCount);
            }
            found[foundCount++] = entry.subscription;
        }
    }

    private boolean matches(Candidate candidate, LogReader tag) {
        Entry entry = candidate.entry;
        Glob pattern = candidate.pattern;
        charge(
                entry.client,
                pattern == null ? entry.filter.costOfPatterns(tag) : TagFilter.cost(candidate.weight, tag));
        return pattern == null
                ? entry.filter.anyPatternMatches(tag)
                : DeadLetters.selects(pattern, tag.tag(), tag.tagLength());
    }

    private boolean canPay(ClientSearch client) {
        return shared > 0 || (client.free > 0 && client.debt <= searches);
    }

    /** A client whose one try costs many events' worth has nothing free until that many have passed. */
    private void charge(ClientSearch client, long units) {
        long beyond = units - client.free;
        cost += units;
        client.free = Math.max(0, -beyond);
        if (beyond > 0 && shared > 0) {
            shared -= beyond;
        } else if (beyond > 0) {
            client.debt = Math.max(client.debt, searches) + beyond / FREE_COST;
        }
    }

    private void expel(Entry entry) {
        entry.settledIn = searches;
        expelled.add(entry);
    }

    private static int leastLiteralText(List<Glob> globs) {
        return globs.stream()
                .mapToInt(glob -> IndexKey.of(glob).stream()
                        .mapToInt(key -> key.text().length())
                        .sum())
                .min()
                .orElse(Integer.MAX_VALUE);
    }

    /** What one search has learnt of a client, and what the client may still cost it. */
    static final class ClientSearch {
        private long search = -1;
        private boolean mayRead;
        private long free;

        /** The search from which it has something free again. */
        private long debt;

        private Access access;

        ClientSearch(Access access) {
            this.access = access;
        }

        void setAccess(Access newAccess) {
            access = newAccess;
        }
    }

    /** One subscription in the index. */
    final class Entry {
        private final Follower subscription;
        private final TagFilter filter;
        private final ClientSearch client;
        private final List<KeyTable.Slot<Candidate>> slots = new ArrayList<>(1);

        /** The last search that found or expelled it, so that its other patterns are not tried. */
        private long settledIn = -1;

        private Entry(Follower subscription, TagFilter filter) {
            this.subscription = subscription;
            this.filter = filter;
            this.client = subscription.search();
        }

        /** Takes the subscription out of the index. */
        void remove() {
            forgetFound();
            slots.forEach(table::remove);
            entries.remove(this);
        }
    }

    /** One way in which a subscription may match: by a pattern, or, if that is null, by any once a rule has let it. */
    private record Candidate(Entry entry, @Nullable Glob pattern, int weight) {}
}
