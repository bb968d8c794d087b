package dev.sluice.core.hub.ingest;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.flow.Claim;
import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.shared.AppendLimit;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.DeadLetter;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.IngestProxy;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Memory;

/** The way into the hub's reader side. Its methods belong to the reader loop, except those of {@link IngestProxy}. */
public final class Ingest implements IngestProxy {
    private final HubContext hub;
    private final Loop loop;
    private final Journal journal;
    private final Appender appender;
    private final Gatekeeper gatekeeper;
    private final PublisherSessions sessions;
    private final BridgeTable bridges;
    private final DeadLetterPublisher deadLetters;

    /**
     * Makes the reader side.
     *
     * @param memory for half-sent events
     * @param wakeWriter is run when the log has grown, or a publisher has begun to wait
     */
    public Ingest(HubContext hub, Loop loop, EventLog log, AppendLimit limit, Memory memory, Runnable wakeWriter) {
        this.hub = hub;
        this.loop = loop;
        this.journal = new Journal(loop, log, hub.store(), wakeWriter, this::onObstacle);
        this.appender = new Appender(loop, log, memory, journal);
        this.gatekeeper = new Gatekeeper(loop, hub.config(), appender, limit, wakeWriter);
        this.deadLetters = new DeadLetterPublisher(appender, gatekeeper);
        this.sessions =
                new PublisherSessions(hub.epoch(), hub.config().maxConnections(), loop, new SessionRecords(journal));
        this.bridges = new BridgeTable(journal, hub.config().maxConnections());
    }

    /** The receiver for a publisher's connection. */
    public Link.Receiver accept(Link link, ClientIdentity client) {
        return new PublisherConnection(hub, link, loop, client, sessions, bridges, appender, journal, gatekeeper);
    }

    /** Has the waiting publishers checked for having died, and says whether there are any. */
    public boolean probeWaiting() {
        return gatekeeper.probeAll();
    }

    /** Tells every publisher what was taken and closes its connection, and runs the task once the log has its last event. */
    public void close(Runnable then) {
        deadLetters.close();
        sessions.connections().forEach(PublisherConnection::closeForShutdown);
        if (journal.obstacle() == null) {
            journal.afterStored(then);
        } else {
            then.run();
        }
    }

    /** Is told by the store's writing thread that more is stored, or that an obstacle has come or gone. */
    public void onStoreProgress() {
        journal.onStoreProgress();
    }

    @Override
    public void onLimitsEased() {
        gatekeeper.retrySoon();
    }

    @Override
    public void grant(ClientIdentity.Key client, Claim claim) {
        loop.execute(() -> gatekeeper.grant(client, claim));
    }

    @Override
    public void append(DeadLetter letter, Runnable then) {
        loop.execute(() -> deadLetters.append(letter, then));
    }

    private void onObstacle(SluiceException obstacle) {
        sessions.connections().forEach(connection -> connection.onObstacle(obstacle));
    }
}
