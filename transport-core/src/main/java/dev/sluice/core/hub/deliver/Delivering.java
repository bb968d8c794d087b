package dev.sluice.core.hub.deliver;

import dev.sluice.Status;
import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.shared.AppendLimit;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.IngestProxy;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.runtime.RateLimitedLog;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The way into the hub's writer side. Any thread may call, except where a method says otherwise. */
public final class Delivering {
    private final HubContext hub;
    private final Loop loop;
    private final Scheduler scheduler;
    private final Router router;
    private final CatchUp catchUp;
    private final StoreReads reads;
    private final Pacing pacing;
    private final Subscribers subscribers;
    private final SubscribeRequests requests;
    private final Groups groups;
    private final StatusReports reports;
    private final Calls calls;
    private final PresenceWatches watches;

    /**
     * Makes the writer side.
     *
     * @param workers where a status is encoded
     * @param logLines where log lines are written, in order
     */
    public Delivering(
            HubContext hub, Loop loop, EventLog log, IngestProxy ingest, Executor workers, Executor logLines) {
        this.hub = hub;
        this.loop = loop;
        var notices = new RateLimitedLog("hub.subscriptions", logLines);
        this.scheduler = new Scheduler(loop, this::pass);
        this.router = new Router(loop, log, this::refreshCursors);
        this.catchUp = new CatchUp();
        this.reads = new StoreReads(loop, hub.store(), scheduler, notices);
        var history = new History(log, hub.store());
        this.pacing = new Pacing(loop, log, history, router, scheduler, ingest, notices);
        var parts = new Parts(loop, log, history, scheduler, router, catchUp, reads, pacing);
        this.subscribers = new Subscribers(hub, parts, notices);
        this.requests = new SubscribeRequests(hub, parts, subscribers, notices);
        this.calls = new Calls(hub, parts);
        this.watches = new PresenceWatches(hub, parts);
        this.groups = new Groups(hub, parts, ingest, new RateLimitedLog("hub.groups", logLines));
        this.reports = new StatusReports(hub, parts, subscribers, groups, workers);
    }

    /** The limits that it sets for the reader loop. */
    public AppendLimit appendLimit() {
        return pacing.appendLimit();
    }

    /** The receiver for a subscriber's connection. It belongs to the writer loop. */
    public Link.Receiver accept(Link link, ClientIdentity client) {
        return new SubscriberConnection(
                hub, link, loop, client, scheduler, subscribers, groups, requests, reports, calls, watches);
    }

    /** Says that the log has grown, a publisher has begun to wait, or the rules have changed. */
    public void wake() {
        scheduler.wake();
    }

    /** Completes the future with the hub's status. */
    public void askStatus(CompletableFuture<Status> answer) {
        loop.execute(() -> reports.ask(answer));
    }

    /** Says that the log has its last event. Each subscriber's connection closes once it has been sent everything. */
    public void drain() {
        loop.execute(() -> router.afterRouting(() -> {
            groups.drain();
            subscribers.drain();
        }));
        wake();
    }

    /** The clients that have not confirmed all their events, with the most events first. */
    public CompletableFuture<List<Undelivered>> undelivered() {
        return CompletableFuture.supplyAsync(subscribers::undelivered, loop);
    }

    /** Does a bounded amount of each kind of work, after which the loop sees to its sockets. */
    private void pass() {
        assert loop.inLoop();
        // An event that was published after the rules changed must meet the new ones, so the head is read first.
        long head = router.head();
        if (subscribers.applyRules()) {
            router.route(head);
        }
        calls.applyRules();
        watches.applyRules();
        catchUp.count();
        groups.serve();
        scheduler.runQueued();
        pacing.update();
        // After the update, so that the store keeps what a new replay is about to read.
        reads.dispatch();
        if (router.hasWork() || catchUp.hasWork() || groups.hasWork() || reads.hasWork() || scheduler.hasWork()) {
            scheduler.wake();
        }
    }

    private void refreshCursors() {
        groups.refresh();
        scheduler.forEach(subscribers.all(), Subscriber::refreshCursors, () -> {});
    }

    /**
     * What one client has not been delivered.
     *
     * @param client who it is, for people
     * @param events the matching events that it has not confirmed
     */
    public record Undelivered(String client, long events) {}
}
