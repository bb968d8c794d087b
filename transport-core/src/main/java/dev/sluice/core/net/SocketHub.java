package dev.sluice.core.net;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Rule;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener;
import dev.sluice.Status;
import dev.sluice.core.hub.HubCore;
import dev.sluice.core.hub.deliver.Delivering.Undelivered;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.runtime.Announcer;
import dev.sluice.runtime.Closer;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.runtime.SerialExecutor;
import dev.sluice.runtime.Workers;
import dev.sluice.syntax.Address;
import dev.sluice.syntax.Settings;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A hub on real sockets: its two loops, its addresses, and its way down. Thread-safe. */
final class SocketHub implements Hub {
    private static final int MAX_NAMED_CLIENTS = 5;
    private static final Duration COUNTING = Duration.ofMillis(100);

    private final HubConfig config;
    private final Workers workers = new Workers(this::onNoThread);
    private final RateLimitedLog notices;
    private final Announcer announcer;
    private final Closer closer;
    private final LoopPair loops;
    private final NettyLoop reader;
    private final @Nullable StoreThreads store;
    private final HubCore core;
    private final List<Acceptor> acceptors = new CopyOnWriteArrayList<>();
    private final List<Binding> bindings = new CopyOnWriteArrayList<>();

    private SocketHub(HubConfig config, Options options, Io io, boolean oneLoop) {
        this.config = config;
        var lane = new SerialExecutor(workers);
        this.notices = new RateLimitedLog("hub", lane);
        this.announcer = new Announcer(options, workers, notices);
        this.closer = new Closer("hub", workers, notices, Teardown::new);
        long epoch = new SecureRandom().nextLong() | 1;
        this.loops = oneLoop ? LoopPair.startJoined(io, "hub") : LoopPair.start(io, "hub");
        try {
            this.store =
                    config.store().isEmpty() ? null : new StoreThreads(config, epoch, io, workers, notices, closer);
        } catch (RuntimeException | Error e) {
            Deadline deadline = Deadline.after(Closer.TEARDOWN);
            loops.end(deadline);
            workers.close(deadline);
            throw e;
        }
        this.reader = new NettyLoop(loops.reader(), workers, notices, closer::onFatal);
        NettyLoop writer = oneLoop ? reader : new NettyLoop(loops.writer(), workers, notices, closer::onFatal);
        this.core = new HubCore(
                config,
                epoch,
                new HubCore.Platform(
                        reader, writer, io.toString(), NettyMemory::own, NettyMemory::pooled, workers, lane),
                store == null ? null : store.store());
    }

    static Hub bind(List<Address> addresses, Options options) {
        Settings shared = HubAddresses.sharedSettings(addresses);
        List<HubAddresses.Planned> plan = HubAddresses.plan(addresses, options, shared);
        var hub = new SocketHub(
                HubConfig.of(shared, options.rules()),
                options,
                plan.get(0).sockets().io(),
                shared.count("loops", 2, 1, 2) == 1);
        try {
            for (HubAddresses.Planned planned : plan) {
                var acceptor = new Acceptor(hub.reader, planned.sockets(), hub.core, hub.closer);
                hub.acceptors.add(acceptor);
                Binding binding = planned.transport().listen(planned.address(), options, acceptor);
                hub.bindings.add(binding);
                hub.core.addresses().add(binding.address());
            }
            MemoryCheck.warnIfShort(hub.config);
            return hub;
        } catch (RuntimeException | Error e) {
            hub.close();
            throw e;
        }
    }

    @Override
    public List<String> addresses() {
        return List.copyOf(core.addresses());
    }

    @Override
    public Status status() {
        closer.requireOpen();
        return Deadline.after(config.connectTimeout())
                .await(core.status(), "the status (connectTimeout)", () -> "the hub is closing or starved of CPU");
    }

    @Override
    public void replaceRules(List<Rule> rules) {
        closer.requireOpen();
        core.replaceRules(rules);
    }

    @Override
    public void awaitClosed() {
        closer.awaitClosed();
    }

    @Override
    public void close() {
        closer.close(config.closeTimeout(), !workers.isCurrent());
    }

    private void onNoThread(Throwable cause) {
        reader.execute(() -> closer.onFatal(cause));
    }

    private final class Teardown implements Closer.Steps {
        /** Ending the loops closes every socket, so that clients notice. */
        @Override
        public void halt(SluiceException reason) {
            loops.halt();
        }

        @Override
        public @Nullable SluiceException shutDown(SluiceException reason, Deadline deadline) {
            boolean failed = reason.reason() == Reason.FAILED;
            Deadline forLoops = deadline.atLeast(Closer.TEARDOWN);
            Deadline forUsers = deadline.atLeast(Closer.LEAST_FOR_USERS);
            acceptors.forEach(Acceptor::close);
            if (!failed) {
                deliverLog(Closer.beforeTeardown(deadline), forLoops.earlier(Closer.keptNanos(forLoops) / 2));
            }
            boolean interrupted = Thread.interrupted();
            boolean loopsEnded = loops.end(forLoops);
            if ((store == null || store.close(forLoops)) && loopsEnded) {
                core.release();
            }
            bindings.forEach(binding -> binding.release().run());
            announcer.announce(StateListener.State.CLOSED, failed ? reason : null);
            workers.close(failed ? forLoops : forUsers);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            return null;
        }

        private void deliverLog(Deadline deadline, Deadline forCounting) {
            deadline.tryAwait(core.close());
            boolean interrupted = Thread.interrupted();
            CompletableFuture<List<Undelivered>> counted = core.undelivered();
            if (forCounting.atMost(COUNTING).tryAwait(counted)) {
                tellOf(counted.join());
            } else {
                notices.warn("Closing without having counted the undelivered events, since the hub's writer is busy");
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        private void tellOf(List<Undelivered> clients) {
            if (clients.isEmpty()) {
                return;
            }
            String named = clients.stream()
                    .limit(MAX_NAMED_CLIENTS)
                    .map(each -> each.events() + " to " + each.client())
                    .collect(Collectors.joining(", "));
            int others = clients.size() - MAX_NAMED_CLIENTS;
            notices.warn("Closing with events undelivered, "
                    + clients.stream().mapToLong(Undelivered::events).sum() + " in all: " + named
                    + (others > 0 ? ", and the rest to " + others + " more" : "")
                    + ". The hub waits only for connected subscribers, and for at most "
                    + Deadline.spell(config.closeTimeout()) + " (closeTimeout)"
                    + (store == null ? "" : ". The store keeps these events for its next run"));
        }
    }
}
