package dev.sluice.core.session;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a client's two connections at one hub. An address may come to mean another hub while the first still runs, and
 * a client that published to one and listened to the other would be deaf to itself. Thread-safe.
 */
final class SameHub {
    private final Map<ClientLink, Long> hubIds = new LinkedHashMap<>();

    /** Those whose hub has said that it is closing. They have its last events or answers to read, and it ends them itself. */
    private final Set<ClientLink> draining = new HashSet<>();

    /** Makes an older connection to another hub follow this one. */
    synchronized void onUp(ClientLink link, long hubId) {
        hubIds.forEach((older, olderHub) -> {
            if (olderHub != hubId && !draining.contains(older)) {
                older.leaveHub();
            }
        });
        hubIds.put(link, hubId);
    }

    synchronized void onDown(ClientLink link, boolean hubIsClosing) {
        Long hubId = hubIds.remove(link);
        draining.remove(link);
        hubIds.forEach((other, otherHub) -> {
            if (hubIsClosing && otherHub.equals(hubId)) {
                draining.add(other);
            }
        });
    }

    /** Whether the connections are at two hubs for the moment. */
    synchronized boolean isSplit() {
        return hubIds.values().stream().distinct().count() > 1;
    }
}
