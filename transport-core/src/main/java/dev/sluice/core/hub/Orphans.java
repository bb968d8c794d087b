package dev.sluice.core.hub;

import dev.sluice.Sender;
import dev.sluice.syntax.Glob;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cut-off feeds whose holds are long. A consumer that crashed comes back as a new client, and its old feed would stop
 * the bus for the whole hold; so a new feed of the same kind takes the old one's place. It belongs to the writer loop.
 */
final class Orphans {
    private final Map<Kind, Set<Feed>> byKind = new HashMap<>();

    void add(Feed feed) {
        if (isLong(feed)) {
            byKind.computeIfAbsent(Kind.of(feed), kind -> new LinkedHashSet<>()).add(feed);
        }
    }

    void remove(Feed feed) {
        if (isLong(feed) && !byKind.isEmpty()) {
            byKind.computeIfPresent(
                    Kind.of(feed), (kind, feeds) -> feeds.remove(feed) && feeds.isEmpty() ? null : feeds);
        }
    }

    /** The oldest one whose place a new feed takes, if there is any. */
    @Nullable
    Feed predecessorOf(Feed feed) {
        Set<Feed> alike = isLong(feed) ? byKind.get(Kind.of(feed)) : null;
        return alike == null ? null : alike.iterator().next();
    }

    private static boolean isLong(Feed feed) {
        return feed.hold.length.compareTo(Subscriber.MIN_GRACE) > 0;
    }

    /** A default name changes with the process, so all of them count as one. */
    private record Kind(String who, String name, List<String> patterns) {
        static Kind of(Feed feed) {
            Sender sender = feed.owner.visitor().sender();
            return new Kind(
                    Access.who(sender),
                    sender.claimedName().matches("pid-[0-9]+") ? "" : sender.claimedName(),
                    feed.patterns.stream().map(Glob::toString).toList());
        }
    }
}
