package dev.sluice.client;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.Backoff;
import dev.sluice.runtime.NonBlocking;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.runtime.SerialExecutor;
import dev.sluice.syntax.Text;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A bridge from its start to its end. It claims its name, lets a {@link BridgeRun} forward under that claim, and claims
 * again whenever a step fails. It never blocks, and its state belongs to one serial executor.
 */
final class ClientBridge implements Bridge {
    final ClientBus source;
    final ClientBus target;
    final BridgeOptions options;

    private final @Nullable ClassLoader context = Thread.currentThread().getContextClassLoader();
    private final CompletableFuture<Void> live = new CompletableFuture<>();
    private final CompletableFuture<Void> end = new CompletableFuture<>();
    private final AtomicBoolean ended = new AtomicBoolean();
    private final AtomicLong forwarded = new AtomicLong();
    private final AtomicLong lost = new AtomicLong();
    private final Backoff backoff = new Backoff(bound -> bound / 2);
    private final Executor serial;
    private final RateLimitedLog log;
    private BridgeClaim claim;
    private CompletableFuture<BridgeState> answer = new CompletableFuture<>();
    private @Nullable BridgeRun run;
    private boolean wasLive;

    /** The cursor of the last step that a target confirmed, for a target that has forgotten it. */
    private String confirmedCursor = "";

    private ClientBridge(ClientBus source, ClientBus target, BridgeOptions options) {
        this.source = source;
        this.target = target;
        this.options = options;
        this.serial = new SerialExecutor(source.workers.newPool(1, 1));
        this.log = new RateLimitedLog("client.bridge", source.logger);
        this.claim = new BridgeClaim(options.name(), new SecureRandom().nextLong(), 0);
    }

    static Bridge start(ClientBus source, Bus to, BridgeOptions options) {
        if (!(to instanceof ClientBus target)) {
            throw Capability.BRIDGES.unsupported();
        }
        if (!target.supports(Capability.BRIDGES)) {
            throw target.session.unsupported(Capability.BRIDGES);
        }
        var bridge = new ClientBridge(source, target, options);
        source.bridges.add(bridge);
        target.bridges.add(bridge);
        try {
            source.closer.requireOpen();
            target.closer.requireOpen();
        } catch (SluiceException closed) {
            bridge.close();
            throw closed;
        }
        bridge.execute(bridge::claim);
        return bridge;
    }

    @Override
    public CompletableFuture<Void> whenLive() {
        return copyOf(live);
    }

    @Override
    public CompletableFuture<Void> whenEnded() {
        return copyOf(end);
    }

    @Override
    public long forwarded() {
        return forwarded.get();
    }

    @Override
    public long lost() {
        return lost.get();
    }

    @Override
    public void close() {
        end(null);
    }

    /** Ends the bridge, by a failure unless that is null. Any thread may call. */
    void end(@Nullable SluiceException failure) {
        if (ended.getAndSet(true)) {
            return;
        }
        source.bridges.remove(this);
        target.bridges.remove(this);
        if (failure != null && failure.reason() != Reason.CLOSED) {
            warn("it has ended: " + failure.getMessage());
        }
        serial.execute(() -> {
            answer.cancel(false);
            stopRun();
            live.completeExceptionally(
                    failure != null ? failure : new SluiceException(Reason.CLOSED, "the bridge is closed"));
            if (failure == null) {
                end.complete(null);
            } else {
                end.completeExceptionally(failure);
            }
        });
    }

    boolean isEnded() {
        return ended.get();
    }

    /** Runs a task in its turn, unless the bridge has ended by then. What the task throws ends the bridge. */
    void execute(Runnable task) {
        serial.execute(() -> {
            try {
                if (!ended.get()) {
                    task.run();
                }
            } catch (SluiceException failure) {
                end(failure);
            } catch (RuntimeException | OutOfMemoryError broken) {
                end(new SluiceException(Reason.FAILED, "forwarding failed with " + broken, broken));
            }
        });
    }

    void executeAfter(Duration delay, Runnable task) {
        source.workers.schedule(delay.toNanos(), () -> execute(task));
    }

    void onLive() {
        wasLive = true;
        live.complete(null);
    }

    /** Whether a run has listened to the source before. */
    boolean wasLive() {
        return wasLive;
    }

    /** Any thread may call. */
    void onForwarded() {
        forwarded.incrementAndGet();
    }

    /** Counts and logs a loss, of an unknown number of events if the count is zero. Any thread may call. */
    void onLost(long count, String why) {
        lost.addAndGet(count);
        warn("it lost " + (count == 0 ? "an unknown number of events" : Failures.events(count)) + ": " + why);
    }

    /** Is told that a run cannot go on, since the target may lack one of its steps. */
    void onFailed(BridgeRun failed, SluiceException cause) {
        if (failed.equals(run)) {
            if (!failed.confirmedCursor().isEmpty()) {
                confirmedCursor = failed.confirmedCursor();
                backoff.reset();
            }
            stopRun();
            claimLater(cause);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage only hands the answer on.
    private void claim() {
        answer = target.session.claimBridge(claim);
        answer.whenComplete((state, failure) -> execute(() -> {
            if (failure == null) {
                onClaimed(state);
            } else {
                onRefused(asSluiceException(failure));
            }
        }));
    }

    private void onClaimed(BridgeState state) {
        claim = new BridgeClaim(claim.name(), claim.holder(), state.generation());
        run = new BridgeRun(this, claim, state, state.cursor().isEmpty() ? confirmedCursor : state.cursor());
        run.start();
    }

    /** A bridge that has worked waits for a rule or a limit to be put right, and loses nothing meanwhile. */
    private void onRefused(SluiceException cause) {
        if (!wasLive || cause.reason() == Reason.CLOSED) {
            end(cause);
        } else {
            warn("the target refuses it, so it forwards nothing for now and keeps asking: " + cause.getMessage());
            claimLater(cause);
        }
    }

    private void claimLater(SluiceException cause) {
        executeAfter(Duration.ofNanos(backoff.nextNanos(cause.reason(), 0)), this::claim);
    }

    private void stopRun() {
        if (run != null) {
            run.stop();
            run = null;
        }
    }

    private void warn(String text) {
        log.warn("The bridge " + Text.quote(options.name()) + ": " + text);
    }

    /** A caller's continuations must not run in the bridge's turn, where they could block it. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stage cannot fail.
    private CompletableFuture<Void> copyOf(CompletableFuture<Void> own) {
        CompletableFuture<Void> copy = NonBlocking.future();
        own.whenComplete((unused, failure) -> source.callbacks.complete(copy, null, failure, context));
        return copy;
    }

    static SluiceException asSluiceException(Throwable failure) {
        if (failure instanceof SluiceException named) {
            return named;
        }
        return failure.getCause() instanceof SluiceException named
                ? named
                : new SluiceException(Reason.FAILED, failure.toString(), failure);
    }
}
