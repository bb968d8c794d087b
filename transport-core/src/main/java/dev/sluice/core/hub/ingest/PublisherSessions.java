package dev.sluice.core.hub.ingest;

import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.core.io.Loop;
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
    private final Loop loop;
    private final SessionRecords records;
    private long disconnectedWeight;
    private long lastId;

    PublisherSessions(long epoch, int maxDisconnected, Loop loop, SessionRecords records) {
        this.epoch = epoch;
        this.maxDisconnected = maxDisconnected;
        this.loop = loop;
        this.records = records;
        for (PublisherSession session : records.recover(loop.epochMillis())) {
            keep(session);
            lastId = Math.max(lastId, session.id);
        }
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
        PublisherSession session = disconnected.get(hello.session());
        if (session != null && session.client.equals(client.key()) && resumes(hello, session)) {
            takeOut(session);
        } else {
            session = new PublisherSession(records, epoch, ++lastId, client.key());
        }
        records.saveOwner(session, SessionRecords.CONNECTED);
        return session;
    }

    /** Is told that a session's connection has ended. */
    void detach(PublisherSession session, boolean forGood) {
        connected.remove(session.client);
        if (forGood) {
            records.delete(session);
            return;
        }
        records.saveOwner(session, loop.epochMillis());
        keep(session);
        while (disconnectedWeight > maxDisconnected && disconnected.size() > 1) {
            PublisherSession oldest = disconnected.values().iterator().next();
            takeOut(oldest);
            records.delete(oldest);
        }
    }

    List<PublisherConnection> connections() {
        return List.copyOf(connected.values());
    }

    /** A power cut can take back events that the client has heard were accepted. Its numbers then start anew. */
    private boolean resumes(Greetings.Hello hello, PublisherSession session) {
        return hello.epoch() == session.epoch
                && session.remembersAfter(hello.settled())
                && (session.epoch == epoch || hello.settled() <= session.taken());
    }

    private void keep(PublisherSession session) {
        disconnected.put(session.id, session);
        disconnectedWeight += weight(session);
    }

    private void takeOut(PublisherSession session) {
        disconnected.remove(session.id);
        disconnectedWeight -= weight(session);
    }

    private static int weight(PublisherSession session) {
        return 1 + session.rememberedRefusals() / REFUSALS_PER_SESSION;
    }
}
