package dev.sluice.core.session;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps a client's two connections at one hub. An address may come to mean another hub while the first still runs, and
 * a client that published to one and listened to the other would be deaf to itself. Thread-safe.
 */
final class SameHub {
    private final Map<ClientLink, Long> hubIds = new LinkedHashMap<>();

    /** The hub that has said that it is closing. It may still be delivering its log, and then ends the connection itself. */
    private long closingHub;

    /** Makes an older connection to another hub follow this one. */
    synchronized void onUp(ClientLink link, long hubId) {
        hubIds.forEach((older, olderHub) -> {
            if (olderHub != hubId && olderHub != closingHub) {
                older.leaveHub();
            }
        });
        hubIds.put(link, hubId);
        closingHub = closingHub == hubId ? 0 : closingHub;
    }

    synchronized void onDown(ClientLink link, boolean hubIsClosing) {
        Long hubId = hubIds.remove(link);
        if (hubId != null && hubIsClosing) {
            closingHub = hubId;
        }
    }

    /** Whether the connections are at two hubs for the moment. */
    synchronized boolean isSplit() {
        return hubIds.values().stream().distinct().count() > 1;
    }
}
