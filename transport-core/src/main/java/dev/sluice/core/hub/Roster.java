package dev.sluice.core.hub;

import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.core.io.Link;
import dev.sluice.runtime.RateLimitedLog;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Every open connection, and why the latest ones closed. Both loops use it, so it is thread-safe. */
final class Roster {
    private static final int REMEMBERED = 32;

    private final Map<Link, Optional<Visitor>> open = new LinkedHashMap<>();
    /** Kept apart, so that a health probe's comings and goings push out nothing of interest. */
    private final ArrayDeque<Status.Disconnect> goodbyes = new ArrayDeque<>();

    private final ArrayDeque<Status.Disconnect> mishaps = new ArrayDeque<>();
    private final CompletableFuture<Void> emptied = new CompletableFuture<>();
    private final RateLimitedLog notices;
    private boolean closing;

    Roster(RateLimitedLog notices) {
        this.notices = notices;
    }

    synchronized boolean admit(Link link, int maxConnections) {
        if (open.size() >= maxConnections) {
            return false;
        }
        open.put(link, Optional.empty());
        return true;
    }

    synchronized void identify(Link link, Visitor visitor) {
        open.replace(link, Optional.of(visitor));
    }

    /** Records why a connection ended. It no longer shows in the status, but counts until it is gone. */
    synchronized void ended(Link link, String who, SluiceException cause, long millis) {
        open.replace(link, Optional.empty());
        ArrayDeque<Status.Disconnect> disconnects =
                cause.reason() == SluiceException.Reason.CLOSED ? goodbyes : mishaps;
        if (disconnects.size() == REMEMBERED) {
            disconnects.remove();
        }
        disconnects.add(new Status.Disconnect(Instant.ofEpochMilli(millis), who, String.valueOf(cause.getMessage())));
        if (cause.reason() != SluiceException.Reason.CLOSED && cause.reason() != SluiceException.Reason.UNREACHABLE) {
            notices.warn("Closed the connection of " + who + ": " + cause.getMessage());
        }
    }

    synchronized void gone(Link link) {
        open.remove(link);
        if (closing && open.isEmpty()) {
            emptied.complete(null);
        }
    }

    /** Completes when no connection is left. */
    synchronized CompletableFuture<Void> close() {
        closing = true;
        if (open.isEmpty()) {
            emptied.complete(null);
        }
        return emptied;
    }

    synchronized List<Visitor> visitors() {
        return open.values().stream().flatMap(Optional::stream).toList();
    }

    synchronized List<Status.Disconnect> disconnects() {
        return Stream.concat(goodbyes.stream(), mishaps.stream())
                .sorted(Comparator.comparing(Status.Disconnect::time))
                .toList();
    }
}
