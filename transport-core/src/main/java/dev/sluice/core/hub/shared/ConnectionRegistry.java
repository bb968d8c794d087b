package dev.sluice.core.hub.shared;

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
public final class ConnectionRegistry {
    private static final int REMEMBERED = 32;

    private final Map<Link, Optional<ClientIdentity>> open = new LinkedHashMap<>();
    /** Kept apart, so that a health probe's comings and goings push out nothing of interest. */
    private final ArrayDeque<Status.Disconnect> goodbyes = new ArrayDeque<>();

    private final ArrayDeque<Status.Disconnect> failures = new ArrayDeque<>();
    private final CompletableFuture<Void> emptied = new CompletableFuture<>();
    private final PresenceRegistry presence = new PresenceRegistry();
    private final RateLimitedLog notices;
    private volatile boolean closing;

    public ConnectionRegistry(RateLimitedLog notices) {
        this.notices = notices;
    }

    public synchronized boolean admit(Link link, int maxConnections) {
        if (open.size() >= maxConnections) {
            return false;
        }
        open.put(link, Optional.empty());
        return true;
    }

    /** Who is present, by these connections. */
    public PresenceRegistry presence() {
        return presence;
    }

    public synchronized void identify(Link link, ClientIdentity client, long millis) {
        if (open.replace(link, Optional.of(client)) != null) {
            presence.onOpened(client, millis);
        }
    }

    /** Records why a connection ended. It no longer shows in the status, but counts until it is gone. */
    public synchronized void ended(Link link, String who, SluiceException cause, long millis) {
        Optional<ClientIdentity> client = open.replace(link, Optional.empty());
        // The hub's own close is no client's goodbye.
        if (client != null && client.isPresent() && !closing) {
            presence.onEnded(client.get(), cause);
        }
        ArrayDeque<Status.Disconnect> disconnects =
                cause.reason() == SluiceException.Reason.CLOSED ? goodbyes : failures;
        if (disconnects.size() == REMEMBERED) {
            disconnects.remove();
        }
        disconnects.add(new Status.Disconnect(Instant.ofEpochMilli(millis), who, String.valueOf(cause.getMessage())));
        if (cause.reason() != SluiceException.Reason.CLOSED && cause.reason() != SluiceException.Reason.UNREACHABLE) {
            notices.warn("Closed the connection of " + who + ": " + cause.getMessage());
        }
    }

    public synchronized void gone(Link link) {
        open.remove(link);
        if (closing && open.isEmpty()) {
            emptied.complete(null);
        }
    }

    /** Whether the hub has begun to close. */
    public boolean isClosing() {
        return closing;
    }

    /** Marks the hub as closing. The future completes when no connection is left. */
    public synchronized CompletableFuture<Void> close() {
        closing = true;
        if (open.isEmpty()) {
            emptied.complete(null);
        }
        return emptied;
    }

    public synchronized List<ClientIdentity> clients() {
        return open.values().stream().flatMap(Optional::stream).toList();
    }

    public synchronized List<Status.Disconnect> disconnects() {
        return Stream.concat(goodbyes.stream(), failures.stream())
                .sorted(Comparator.comparing(Status.Disconnect::time))
                .toList();
    }
}
