package dev.sluice.core.client;

import dev.sluice.Bus;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.core.io.Announcer;
import dev.sluice.core.io.Deadline;
import dev.sluice.core.io.Lane;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Notices;
import dev.sluice.core.io.Workers;
import dev.sluice.spi.Text;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link Bus} over any session. Thread-safe. */
public final class ClientBus implements Bus {
    /** What the close keeps of its deadline for ending threads and sockets, and the least that it gives them. */
    private static final Duration MOST_FOR_TEARDOWN = Duration.ofSeconds(1);

    private static final Duration LEAST_FOR_HANDLERS = Duration.ofMillis(250);

    private final ClientConfig config;
    private final Workers workers = new Workers();
    private final Threads threads;
    private final Outbox outbox;
    private final Callbacks callbacks = new Callbacks(workers);
    private final Announcer announcer;
    private final Notices notices;
    private final Session session;
    private final Subscriptions subscriptions;
    private final AtomicReference<@Nullable SluiceException> closing = new AtomicReference<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final AtomicBoolean shutDownBegun = new AtomicBoolean();
    private final AtomicBoolean problemTold = new AtomicBoolean();
    private volatile @Nullable SluiceException closeProblem;

    /** The last tag found valid. Racy on purpose: any value that a thread sees here is a valid tag. */
    private String validTag = "?";

    private ClientBus(ClientConfig config, Options options, Platform platform, Function<Client, Session> sessions) {
        this.config = config;
        var lane = new Lane(workers);

        var handlerNotices = new Notices("client.handlers", lane);
        this.notices = new Notices("client", lane);
        this.outbox = new Outbox(config.queueSize(), callbacks, new Notices("client.publishes", lane));
        this.announcer = new Announcer(options, workers, handlerNotices);
        this.threads = platform.start(workers, notices, this::onFatal);
        try {
            this.session =
                    sessions.apply(new Client(config, threads.reader(), threads.writer(), outbox, announcer, notices));
        } catch (RuntimeException e) {
            threads.release().accept(Deadline.after(MOST_FOR_TEARDOWN));
            throw e;
        }
        this.subscriptions = new Subscriptions(session, config.connectTimeout(), workers, callbacks, handlerNotices);
    }

    /** Connects, waiting for the first attempt unless the client is lazy. */
    public static Bus connect(
            ClientConfig config, Options options, Platform platform, Function<Client, Session> sessions) {
        if (!options.rules().isEmpty()) {
            throw new IllegalArgumentException(
                    "rules are enforced by a hub; give them to Hub.bind, not to Bus.connect");
        }
        var bus = new ClientBus(config, options, platform, sessions);
        try {
            CompletableFuture<Void> connected = bus.session.start();
            if (!config.lazy()) {
                Deadline.after(config.connectTimeout())
                        .await(connected, "the hub (connectTimeout)", bus.session::diagnosis);
            }
            return bus;
        } catch (RuntimeException e) {
            bus.close();
            throw e;
        }
    }

    @Override
    public void publish(String tag, Payload payload) {
        enqueue(tag, payload, null, true);
    }

    @Override
    public boolean tryPublish(String tag, Payload payload) {
        return enqueue(tag, payload, null, false);
    }

    @Override
    public CompletableFuture<Void> publishWithReceipt(String tag, Payload payload) {
        // A continuation must not wait for the line in which it stands.
        if (!workers.isCurrent() || subscriptions.consumers.current() != null) {
            callbacks.awaitRoom(config.publishTimeout());
        }
        var receipt = new CompletableFuture<Void>();
        enqueue(tag, payload, receipt, true);
        return receipt;
    }

    @SuppressWarnings("ReferenceEquality") // The same object needs no second check; an equal one merely gets one.
    private boolean enqueue(String tag, Payload given, @Nullable CompletableFuture<Void> receipt, boolean wait) {
        if (tag != validTag) {
            Text.checkedLength("tag", tag, Text.MAX_TAG_BYTES);
            validTag = tag;
        }
        Payload payload = session.prepare(tag, given);
        Mailbox consumer = subscriptions.consumers.current();
        if (consumer != null) {
            consumer.onPublish();
        }
        boolean handler = consumer != null;
        if (!outbox.offer(tag, payload, handler, receipt)) {
            if (!wait) {
                session.onAwaited();
                return false;
            }
            outbox.put(tag, payload, handler, receipt, Deadline.after(config.publishTimeout()), session);
        }
        session.onQueued(payload.size());
        return true;
    }

    @Override
    public void flush() {
        flush(config.publishTimeout());
    }

    @Override
    public void flush(Duration timeout) {
        outbox.flush(Deadline.after(timeout), session);
    }

    @Override
    public Subscription subscribe(SubscribeOptions options, Handler handler) {
        return subscriptions.await(subscriptions.withHandler(options, handler));
    }

    @Override
    public CompletableFuture<Subscription> subscribeAsync(SubscribeOptions options, Handler handler) {
        Subscriptions.Handle handle = subscriptions.withHandler(options, handler);
        return subscriptions.whenLive(handle, handle);
    }

    @Override
    public Inbox inbox(SubscribeOptions options) {
        return subscriptions.await(subscriptions.forPolling(options));
    }

    @Override
    public CompletableFuture<Inbox> inboxAsync(SubscribeOptions options) {
        Subscriptions.InboxHandle handle = subscriptions.forPolling(options);
        return subscriptions.whenLive(handle, handle);
    }

    @Override
    public Status status() {
        SluiceException reason = closing.get();
        if (reason != null) {
            throw Deadline.rethrown(reason);
        }
        CompletableFuture<Status> answer = session.status();
        try {
            return Deadline.after(config.connectTimeout())
                    .await(answer, "the status (connectTimeout)", session::diagnosis);
        } finally {
            answer.cancel(false);
        }
    }

    @Override
    public void close() {
        Deadline deadline = Deadline.after(config.closeTimeout());
        boolean closedBefore = closed.isDone();
        closing.compareAndSet(null, new SluiceException(Reason.CLOSED, "the bus is closed"));
        if (shutDownBegun.compareAndSet(false, true)) {
            shutDown(Objects.requireNonNull(closing.get()), deadline);
        } else if (workers.isCurrent() || subscriptions.consumers.isHandler()) {
            return; // The close under way may be waiting for this very thread.
        } else {
            Deadline.after(config.closeTimeout().plus(MOST_FOR_TEARDOWN)).tryAwait(closed);
        }
        SluiceException problem = closeProblem;
        if (problem != null && !(problemTold.getAndSet(true) && closedBefore)) {
            throw Deadline.rethrown(problem);
        }
    }

    private void onFatal(Throwable cause) {
        var reason = new SluiceException(
                Reason.FAILED, "the bus has closed after a failure on its I/O thread: " + cause, cause);
        if (!closing.compareAndSet(null, reason)) {
            return;
        }
        try {
            notices.error("Closing the bus after a failure on its I/O thread", cause);
            workers.execute(() -> {
                if (shutDownBegun.compareAndSet(false, true)) {
                    shutDown(reason, Deadline.after(Duration.ZERO));
                }
            });
        } catch (RuntimeException | Error noThread) {
            // Every later call then throws the reason, and the close does the rest.
            outbox.close(reason, true);
            subscriptions.dropAll(reason);
        }
    }

    private void shutDown(SluiceException reason, Deadline deadline) {
        boolean failed = reason.reason() == Reason.FAILED;
        long teardownNanos = Math.min(deadline.timeout().toNanos() / 5, MOST_FOR_TEARDOWN.toNanos());
        var work = new Deadline(deadline.timeout(), deadline.endNanos() - teardownNanos);
        Consumers consumers = subscriptions.consumers;
        outbox.close(reason, failed);
        subscriptions.closeAll(reason);
        boolean quiet = failed || work.tryAwait(consumers.whenQuiet());
        outbox.close(reason, true);
        if (!quiet) {
            notices.warn("Closing interrupts the handlers of " + String.join(", ", consumers.names()));
            consumers.interrupt();
        }
        long mark = outbox.drain(work, session);
        String why = failed
                ? String.valueOf(reason.getMessage())
                : "the bus closed, having waited up to " + Deadline.spell(deadline.timeout()) + " (closeTimeout); "
                        + session.diagnosis();

        boolean interrupted = Thread.interrupted();
        deadline.atLeast(MOST_FOR_TEARDOWN).tryAwait(session.stop(Math.min(deadline.leftNanos(), teardownNanos)));
        SluiceException problem = outbox.abandon(mark, why);
        Deadline last = (interrupted ? Deadline.after(Duration.ZERO) : deadline).atLeast(LEAST_FOR_HANDLERS);
        if (!failed && !last.tryAwait(consumers.whenQuiet())) {
            problem = stillRunning(consumers.names(), problem);
        }
        closeProblem = problem;
        announcer.announce(StateListener.State.CLOSED, failed ? reason : null);
        threads.release().accept(deadline.atLeast(MOST_FOR_TEARDOWN));
        if (failed) {
            workers.retire();
        } else {
            workers.close(last.atLeast(LEAST_FOR_HANDLERS));
        }
        closed.complete(null);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private SluiceException stillRunning(List<String> handlers, @Nullable SluiceException problem) {
        return new SluiceException(
                problem == null ? Reason.TIMEOUT : problem.reason(),
                (problem == null ? "" : problem.getMessage() + "; and ") + "the handlers of "
                        + String.join(", ", handlers)
                        + " are still running after " + Deadline.spell(config.closeTimeout())
                        + " (closeTimeout) and an interrupt; make them end when interrupted");
    }

    /** Where a bus gets its loops. */
    @FunctionalInterface
    public interface Platform {
        /** Starts or shares a pair of loops, which report to the last argument whatever the bus's tasks throw. */
        Threads start(Executor workers, Notices notices, Consumer<Throwable> onFatal);
    }

    /**
     * A bus's loops.
     *
     * @param release gives them back, and waits for them to end if no other bus uses them
     */
    public record Threads(Loop reader, Loop writer, Consumer<Deadline> release) {}
}
