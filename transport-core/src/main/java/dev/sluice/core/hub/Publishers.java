package dev.sluice.core.hub;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far each client's events have been taken, so that it can send them again after a cut. Clients that are cut off are
 * forgotten oldest first, and only to make room. It belongs to the reader loop.
 */
final class Publishers {
    private final Map<Visitor.Key, Session> connected = new LinkedHashMap<>();
    private final Map<Visitor.Key, Session> cutOff = new LinkedHashMap<>();
    private final int maxCutOff;
    private long sessions;

    Publishers(int maxCutOff) {
        this.maxCutOff = maxCutOff;
    }

    /** Gives the client's session to a new connection, and closes any older one. */
    Session attach(Visitor.Key key, PullConnection connection) {
        Session older = connected.get(key);
        if (older != null && older.connection != null) {
            older.connection.sayBye(Refusals.replaced());
        }
        Session session = cutOff.remove(key);
        if (session == null) {
            session = new Session(++sessions);
        }
        session.connection = connection;
        connected.put(key, session);
        return session;
    }

    void detach(Visitor.Key key, boolean forGood) {
        Session session = connected.remove(key);
        if (session == null || forGood) {
            return;
        }
        session.connection = null;
        cutOff.put(key, session);
        if (cutOff.size() > maxCutOff) {
            cutOff.remove(cutOff.keySet().iterator().next());
        }
    }

    List<PullConnection> connections() {
        return connected.values().stream()
                .map(session -> Objects.requireNonNull(session.connection))
                .toList();
    }

    /** One run of event numbers. */
    static final class Session {
        final long id;

        /** The highest number that has been accepted or refused. */
        long taken;

        private @Nullable PullConnection connection;

        private Session(long id) {
            this.id = id;
        }
    }
}
