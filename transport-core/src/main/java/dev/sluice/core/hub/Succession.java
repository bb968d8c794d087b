package dev.sluice.core.hub;

import dev.sluice.Sender;
import dev.sluice.syntax.Glob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the feed whose place another takes. A consumer that crashed comes back as a new client, and with a long hold its old
 * feed would stop the bus for all that time. It belongs to the writer loop.
 */
final class Succession {
    /** The feeds with long holds, oldest first. */
    private final Map<Kind, List<Feed>> byKind = new HashMap<>();

    void add(Feed feed) {
        if (isLong(feed)) {
            byKind.computeIfAbsent(Kind.of(feed), kind -> new ArrayList<>(1)).add(feed);
        }
    }

    void remove(Feed feed) {
        if (isLong(feed)) {
            byKind.computeIfPresent(
                    Kind.of(feed), (kind, feeds) -> feeds.remove(feed) && feeds.isEmpty() ? null : feeds);
        }
    }

    /** The cut-off feed that a new one replaces, if there is any. */
    Optional<Feed> predecessorOf(Feed fresh) {
        return alike(fresh).stream().filter(feed -> feed.owner.isCutOff()).findFirst();
    }

    /** The feed that came before the hub noticed this one's cut. Only a chosen name shows that it is no mere sibling. */
    Optional<Feed> successorOf(Feed cutOff) {
        List<Feed> alike = hasDefaultName(cutOff) ? List.of() : alike(cutOff);
        return alike.stream()
                .skip(alike.indexOf(cutOff) + 1L)
                .filter(feed -> !feed.owner.isCutOff())
                .findFirst();
    }

    private List<Feed> alike(Feed feed) {
        return isLong(feed) ? byKind.getOrDefault(Kind.of(feed), List.of()) : List.of();
    }

    private static boolean isLong(Feed feed) {
        return feed.hold.length.compareTo(Subscriber.MIN_GRACE) > 0;
    }

    private static boolean hasDefaultName(Feed feed) {
        return feed.name.matches("pid-[0-9]+");
    }

    /** Default names change with the process. On a Unix socket, where a cut means a death, they all count as one. */
    private record Kind(String who, String name, List<String> patterns) {
        static Kind of(Feed feed) {
            Sender sender = feed.owner.visitor().sender();
            return new Kind(
                    Access.who(sender),
                    (sender.proof() == Sender.Proof.OS_USER && hasDefaultName(feed)) ? "" : feed.name,
                    feed.patterns.stream().map(Glob::toString).toList());
        }
    }
}
