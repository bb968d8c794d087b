package dev.sluice.core.hub.ingest;

import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.core.wire.Greetings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every publisher's session. Those without a connection are forgotten oldest first, and only to make room. */
final class PublisherSessions {
    /** So many remembered refusals take about as much memory as a session. */
    private static final int REFUSALS_PER_SESSION = 32;

    private final Map<ClientIdentity.Key, PublisherConnection> connected = new LinkedHashMap<>();
    private final Map<Long, PublisherSession> disconnected = new LinkedHashMap<>();
    private final long epoch;
    private final int maxDisconnected;
    private long disconnectedWeight;
    private long lastId;

    PublisherSessions(long epoch, int maxDisconnected) {
        this.epoch = epoch;
        this.maxDisconnected = maxDisconnected;
    }

    /**
     * Closes any older connection of the client, and returns the session that its hello resumes, or else a new one. A
     * hello that resumes nothing numbers its events from 1, so it must never meet an earlier session's count.
     */
    PublisherSession attach(ClientIdentity client, PublisherConnection connection) {
        PublisherConnection older = connected.get(client.key());
        if (older != null) {
            older.sayBye(Refusals.replaced());
        }
        connected.put(client.key(), connection);
        Greetings.Hello hello = client.hello();
        PublisherSession known = hello.epoch() == epoch ? disconnected.get(hello.session()) : null;
        if (known != null && known.client.equals(client.key()) && known.remembersAfter(hello.settled())) {
            forget(known);
            return known;
        }
        return new PublisherSession(++lastId, client.key());
    }

    /** Is told that a session's connection has ended. */
    void detach(PublisherSession session, boolean forGood) {
        connected.remove(session.client);
        if (forGood) {
            return;
        }
        disconnected.put(session.id, session);
        disconnectedWeight += weight(session);
        while (disconnectedWeight > maxDisconnected && disconnected.size() > 1) {
            forget(disconnected.values().iterator().next());
        }
    }

    List<PublisherConnection> connections() {
        return List.copyOf(connected.values());
    }

    private void forget(PublisherSession session) {
        disconnected.remove(session.id);
        disconnectedWeight -= weight(session);
    }

    private static int weight(PublisherSession session) {
        return 1 + session.rememberedRefusals() / REFUSALS_PER_SESSION;
    }
}
