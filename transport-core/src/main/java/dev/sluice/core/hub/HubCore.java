package dev.sluice.core.hub;

import dev.sluice.Status;
import dev.sluice.core.io.Budget;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Memory;
import dev.sluice.core.wire.Role;
import dev.sluice.runtime.RateLimitedLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A hub's parts, wired together. Its public methods may be called from any thread, unless they say otherwise. */
public final class HubCore {
    final HubConfig config;
    final long epoch;
    final Budget budget;
    final Roster roster;
    final Intake intake;
    final Router router;
    final Publishers publishers;

    /** Belongs to the reader loop. */
    final Set<Greeter> greeters = new LinkedHashSet<>();

    private final String io;
    private final List<String> addresses = new CopyOnWriteArrayList<>();
    private volatile boolean closing;
    private volatile boolean draining;

    /**
     * What a hub runs on.
     *
     * @param io the backend's name
     * @param logMemory memory that is kept until the end
     * @param eventMemory memory for half-sent events
     * @param logLane where log lines are written, in order
     */
    public record Platform(
            Loop reader, Loop writer, String io, Memory logMemory, Memory eventMemory, Executor logLane) {}

    /** Makes a hub. The epoch must be random and not zero. */
    public HubCore(HubConfig config, long epoch, Platform platform) {
        this.config = config;
        this.epoch = epoch;
        this.io = platform.io();
        this.budget = new Budget(config.linkBudget());
        this.roster = new Roster(new RateLimitedLog("hub.connections", platform.logLane()));
        this.publishers = new Publishers(config.maxConnections());
        var log = new EventLog(config.logSize(), platform.logMemory());
        var gate = new Gate();
        var notices = new RateLimitedLog("hub.subscriptions", platform.logLane());
        this.router = new Router(platform.writer(), log, gate, config, notices, this::wakeReader);
        this.intake =
                new Intake(platform.reader(), log, gate, platform.eventMemory(), config.assemblyBudget(), router::wake);
    }

    /** What its links count their kept bytes against. */
    public Budget budget() {
        return budget;
    }

    /** The addresses that the status names, to which the owner adds. */
    public List<String> addresses() {
        return addresses;
    }

    /** The receiver for a new connection on the reader loop, from a socket that serves these roles. */
    public Link.Receiver accept(Link link, Set<Role> roles) {
        return new Greeter(this, link, roles);
    }

    /** The status. The writer loop completes it. */
    public CompletableFuture<Status> status() {
        return CompletableFuture.supplyAsync(() -> report(null), router.loop);
    }

    /** Stops accepting, and delivers the log. The future completes when the last connection has closed. */
    public CompletableFuture<Void> close() {
        closing = true;
        intake.loop.execute(() -> {
            List.copyOf(greeters).forEach(greeter -> greeter.sayBye(Refusals.closing(), 0));
            publishers.connections().forEach(PullConnection::closeForShutdown);
            router.loop.execute(() -> {
                draining = true;
                router.catchUp();
                router.subscribers.all().forEach(Subscriber::askForTurn);
            });
        });
        return roster.close();
    }

    /** The clients that are still connected, for people. */
    public List<String> clients() {
        return roster.visitors().stream().map(Visitor::label).distinct().toList();
    }

    /** Frees the log. Both loops must have ended. */
    public void release() {
        router.log.release();
    }

    boolean isClosing() {
        return closing;
    }

    /** Whether the log has its last event. */
    boolean isDraining() {
        return draining;
    }

    Status report(Visitor.@Nullable Key asker) {
        router.catchUp();
        long nanos = router.loop.nanoTime();
        long millis = router.loop.epochMillis();
        long tail = router.log.tail();
        long used = router.routed() - tail;
        long reach = used == 0 ? 0 : Math.max(0, millis - router.reader.millisOf(tail));
        return new Status(
                List.copyOf(addresses),
                io,
                router.meter.uptime(nanos),
                config.maxEventSize(),
                router.meter.traffic(nanos, router.pacer.isPaused(), router.pacer.expiredHolds()),
                new Status.Log(config.logSize(), used, Duration.ofMillis(reach)),
                reportClients(asker, millis),
                roster.disconnects());
    }

    private List<Status.Client> reportClients(Visitor.@Nullable Key asker, long millis) {
        var visitors = new LinkedHashMap<Visitor.Key, Visitor>();
        var connections = new HashMap<Visitor.Key, List<Status.Connection>>();
        var feeds = new HashMap<Visitor.Key, List<Status.Feed>>();
        for (Visitor visitor : roster.visitors()) {
            visitors.putIfAbsent(visitor.key(), visitor);
            connections.computeIfAbsent(visitor.key(), key -> new ArrayList<>()).add(visitor.connection());
        }
        for (Subscriber subscriber : router.subscribers.all()) {
            Visitor visitor = subscriber.visitor();
            visitors.putIfAbsent(visitor.key(), visitor);
            feeds.put(
                    visitor.key(),
                    subscriber.feeds().stream().map(feed -> feed.status(millis)).toList());
        }
        return visitors.values().stream()
                .map(visitor -> new Status.Client(
                        visitor.sender(),
                        visitor.pid(),
                        visitor.key().equals(asker),
                        List.copyOf(connections.getOrDefault(visitor.key(), List.of())),
                        feeds.getOrDefault(visitor.key(), List.of())))
                .toList();
    }

    private void wakeReader() {
        intake.onTermsChanged();
    }
}
