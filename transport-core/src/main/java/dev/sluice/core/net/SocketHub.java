package dev.sluice.core.net;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener;
import dev.sluice.Status;
import dev.sluice.core.hub.HubConfig;
import dev.sluice.core.hub.HubCore;
import dev.sluice.core.io.Announcer;
import dev.sluice.core.io.Deadline;
import dev.sluice.core.io.Lane;
import dev.sluice.core.io.Notices;
import dev.sluice.core.io.Workers;
import dev.sluice.spi.Address;
import dev.sluice.spi.Settings;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A hub on real sockets: its two loops, its addresses, and its way down. Thread-safe. */
final class SocketHub implements Hub {
    /** What the close keeps of its deadline for ending threads, and the least that it gives them. */
    private static final Duration TEARDOWN = Duration.ofSeconds(1);

    private final HubConfig config;
    private final Workers workers = new Workers();
    private final Notices notices;
    private final Announcer announcer;
    private final NettyLoop reader;
    private final NettyLoop writer;
    private final HubCore core;
    private final List<Acceptor> acceptors = new CopyOnWriteArrayList<>();
    private final List<Binding> bindings = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable SluiceException> closing = new AtomicReference<>();
    private final AtomicBoolean shutDownBegun = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    private SocketHub(HubConfig config, Options options, Io io) {
        this.config = config;
        var lane = new Lane(workers);
        this.notices = new Notices("hub", lane);
        this.announcer = new Announcer(options, workers, notices);
        this.reader = new NettyLoop(new LoopThread(io, "hub-reader"), workers, notices, this::onFatal);
        this.writer = new NettyLoop(new LoopThread(io, "hub-writer"), workers, notices, this::onFatal);
        this.core = new HubCore(
                config,
                new SecureRandom().nextLong() | 1,
                new HubCore.Platform(reader, writer, io.toString(), NettyMemory::own, NettyMemory::pooled, lane));
    }

    static Hub bind(List<Address> addresses, Options options) {
        Settings shared = HubAddresses.sharedSettings(addresses);
        List<HubAddresses.Planned> plan = HubAddresses.plan(addresses, options, shared);
        var hub = new SocketHub(
                HubConfig.of(shared, options.rules()),
                options,
                plan.get(0).sockets().io());
        try {
            for (HubAddresses.Planned planned : plan) {
                var acceptor = new Acceptor(hub.reader, planned.sockets(), hub.core);
                hub.acceptors.add(acceptor);
                Binding binding = planned.transport().listen(planned.address(), options, acceptor);
                hub.bindings.add(binding);
                hub.core.addresses().add(binding.address());
            }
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
        SluiceException reason = closing.get();
        if (reason != null) {
            throw Deadline.rethrown(reason);
        }
        return Deadline.after(config.connectTimeout())
                .await(core.status(), "the status (connectTimeout)", () -> "the hub is closing or starved of CPU");
    }

    @Override
    public void close() {
        Deadline deadline = Deadline.after(config.closeTimeout());
        var reason = new SluiceException(Reason.CLOSED, "the hub is closed");
        SluiceException earlier = closing.compareAndExchange(null, reason);
        if (shutDownBegun.compareAndSet(false, true)) {
            shutDown(deadline, (earlier != null && earlier.reason() == Reason.FAILED) ? earlier : null);
        } else if (!workers.isCurrent()) {
            deadline.atLeast(TEARDOWN).tryAwait(closed);
        }
    }

    private void onFatal(Throwable cause) {
        var reason = new SluiceException(
                Reason.FAILED, "the hub has closed after a failure on its I/O thread: " + cause, cause);
        if (!closing.compareAndSet(null, reason)) {
            return;
        }
        try {
            notices.error("Closing the hub after a failure on its I/O thread", cause);
            workers.execute(() -> {
                if (shutDownBegun.compareAndSet(false, true)) {
                    shutDown(Deadline.after(Duration.ZERO), reason);
                }
            });
        } catch (RuntimeException | Error noThread) {
            // Ending the loops closes every socket, so that clients notice, and the close does the rest.
            reader.thread.stop();
            writer.thread.stop();
        }
    }

    private void shutDown(Deadline deadline, @Nullable SluiceException failure) {
        acceptors.forEach(Acceptor::close);
        long teardownNanos = Math.min(deadline.timeout().toNanos() / 5, TEARDOWN.toNanos());
        var work = new Deadline(deadline.timeout(), deadline.endNanos() - teardownNanos);
        if (failure == null && !work.tryAwait(core.close()) && !core.clients().isEmpty()) {
            List<String> clients = core.clients();
            notices.warn("Closing with events undelivered after " + Deadline.spell(deadline.timeout())
                    + " (closeTimeout) to " + clients.get(0)
                    + (clients.size() > 1 ? " and " + (clients.size() - 1) + " more" : ""));
        }
        boolean interrupted = Thread.interrupted();
        Deadline last = deadline.atLeast(TEARDOWN);
        reader.thread.stop();
        boolean readerEnded = reader.thread.join(last);
        writer.thread.stop();
        if (writer.thread.join(last) && readerEnded) {
            core.release();
        }
        bindings.forEach(binding -> binding.release().run());
        announcer.announce(StateListener.State.CLOSED, failure);
        workers.close(last.atLeast(TEARDOWN));
        closed.complete(null);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
