package dev.sluice.core.hub;

import dev.sluice.Rule;
import dev.sluice.Status;
import dev.sluice.core.hub.deliver.Delivering;
import dev.sluice.core.hub.flow.Claim;
import dev.sluice.core.hub.ingest.Ingest;
import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.ConnectionRegistry;
import dev.sluice.core.hub.shared.DeadLetter;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.IngestProxy;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.core.hub.shared.Rules;
import dev.sluice.core.hub.store.Store;
import dev.sluice.core.io.Budget;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Memory;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Role;
import dev.sluice.runtime.RateLimitedLog;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A hub's parts, wired together. Its methods may be called from any thread, unless they say otherwise. */
public final class HubCore {
    private final HubContext hub;
    private final Platform platform;
    private final EventLog log;
    private final Delivering delivering;
    private final Ingest ingest;
    private final Reception reception = new Reception();

    /**
     * What a hub runs on.
     *
     * @param io the backend's name
     * @param logMemory memory that is kept until the end
     * @param eventMemory memory for half-sent events
     * @param workers where work runs that is too long for a loop
     * @param logLines where log lines are written, in order
     */
    public record Platform(
            Loop reader,
            Loop writer,
            String io,
            Memory logMemory,
            Memory eventMemory,
            Executor workers,
            Executor logLines) {}

    /** Makes a hub. The epoch must be random and not zero, and a store must have been opened with it. */
    public HubCore(HubConfig config, long epoch, Platform platform, @Nullable HubStore opened) {
        Store store = opened == null ? null : opened.store();
        this.platform = platform;
        this.hub = new HubContext(
                config,
                epoch,
                store == null ? epoch : store.hubId(),
                platform.io(),
                new CopyOnWriteArrayList<>(),
                new Rules(config.rules()),
                new ConnectionRegistry(new RateLimitedLog("hub.connections", platform.logLines())),
                new Budget(config.linkBudget()),
                store);
        this.log = new EventLog(config.logSize(), store == null ? 0 : store.stored(), platform.logMemory());
        this.delivering =
                new Delivering(hub, platform.writer(), log, new ToIngest(), platform.workers(), platform.logLines());
        this.ingest = new Ingest(
                hub, platform.reader(), log, delivering.appendLimit(), platform.eventMemory(), delivering::wake);
        if (opened != null) {
            opened.serve(log::get, ingest::onStoreProgress);
        }
    }

    /** What its links count their kept bytes against. */
    public Budget budget() {
        return hub.budget();
    }

    /** The addresses that the status names, to which the owner adds. */
    public List<String> addresses() {
        return hub.addresses();
    }

    /** The receiver for a new connection from a socket that serves these roles. It belongs to the reader loop. */
    public Link.Receiver accept(Link link, Set<Role> roles) {
        var greeter = new Greeter(hub, link, platform.reader(), roles, reception);
        reception.greeters.add(greeter);
        return greeter;
    }

    /** The status. The request passes through both loops, so an answer also shows that both are running. */
    public CompletableFuture<Status> status() {
        var answer = new CompletableFuture<Status>();
        platform.reader().execute(() -> delivering.askStatus(answer));
        return answer;
    }

    /** Replaces the rules, of which there must be at least one. */
    public void replaceRules(List<Rule> rules) {
        hub.rules().replace(rules);
        delivering.wake();
    }

    /** Stops accepting, and delivers the log. The future completes when the last connection has closed. */
    public CompletableFuture<Void> close() {
        CompletableFuture<Void> closed = hub.connections().close();
        platform.reader().execute(() -> {
            List.copyOf(reception.greeters).forEach(greeter -> greeter.sayBye(Refusals.closing(), 0));
            ingest.close(delivering::drain);
        });
        return closed;
    }

    /** The clients that have not confirmed all their events, with the most events first. */
    public CompletableFuture<List<Delivering.Undelivered>> undelivered() {
        return delivering.undelivered();
    }

    /** Frees the log. Both loops, and the store's threads, must have ended. */
    public void release() {
        log.release();
    }

    EventLog log() {
        return log;
    }

    /** The connections that have not said hello yet. It belongs to the reader loop. */
    private final class Reception implements Greeter.Host {
        private final Set<Greeter> greeters = new LinkedHashSet<>();

        @Override
        public boolean probeWaitingPublishers() {
            return ingest.probeWaiting();
        }

        @Override
        public void handOver(Link link, Greetings.Hello hello) {
            if (hello.role() == Role.PULL) {
                link.handOver(platform.reader(), peer -> ingest.accept(link, ClientIdentity.of(hello, peer, link)));
            } else {
                link.handOver(platform.writer(), peer -> delivering.accept(link, ClientIdentity.of(hello, peer, link)));
            }
        }

        @Override
        public void onGreeted(Greeter greeter) {
            greeters.remove(greeter);
        }
    }

    /** Lets the writer side be made first, although each side needs the other. */
    private final class ToIngest implements IngestProxy {
        @Override
        public void onLimitsEased() {
            ingest.onLimitsEased();
        }

        @Override
        public void grant(ClientIdentity.Key client, Claim claim) {
            ingest.grant(client, claim);
        }

        @Override
        public void append(DeadLetter letter, Runnable then) {
            ingest.append(letter, then);
        }
    }
}
