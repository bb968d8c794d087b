package dev.sluice.client;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.runtime.Announcer;
import dev.sluice.runtime.Backoff;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.runtime.Workers;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Tells a bus's listener, its log and the call that connects it what becomes of the connection. Thread-safe. */
final class ConnectionState {
    final CompletableFuture<Void> firstAttempt = new CompletableFuture<>();

    private final Backoff backoff =
            new Backoff(bound -> ThreadLocalRandom.current().nextLong(bound));
    private final String address;
    private final boolean lazy;
    private final Announcer announcer;
    private final RateLimitedLog log;
    private final Workers workers;
    private final AtomicLong reconnects = new AtomicLong();
    private boolean everConnected;
    private volatile boolean stopped;

    /** The last failure that was logged. */
    private @Nullable SluiceException told;

    ConnectionState(String address, boolean lazy, Announcer announcer, RateLimitedLog log, Workers workers) {
        this.address = address;
        this.lazy = lazy;
        this.announcer = announcer;
        this.log = log;
        this.workers = workers;
    }

    State state() {
        return announcer.state();
    }

    long reconnects() {
        return reconnects.get();
    }

    synchronized void onConnected() {
        backoff.reset();
        if (everConnected && state() == State.DISCONNECTED) {
            reconnects.incrementAndGet();
        }
        if (announcer.announce(State.CONNECTED, null) && told != null) {
            log.info("Connected to " + address + (everConnected ? " again" : ""));
        }
        everConnected = true;
        firstAttempt.complete(null);
    }

    synchronized void onDisconnected(SluiceException cause) {
        if (stopped) {
            return;
        }
        if (announcer.announce(State.DISCONNECTED, cause)) {
            tell("Lost the connection to " + address + ", and trying to restore it: ", cause);
        } else if (everConnected && isRefusal(cause) && isNews(cause)) {
            tell("Still not connected to " + address + ", and trying on: ", cause);
        } else if (!everConnected && lazy && isNews(cause)) {
            // No call throws a lazy client's first failure, so a mistyped address would otherwise be silent for ever.
            announcer.explain(cause);
            tell("Not yet connected to " + address + ", and trying on: ", cause);
        }
        if (cause.reason() != Reason.TIMEOUT) {
            firstAttempt.completeExceptionally(cause);
        }
    }

    synchronized void reconnect(SluiceException cause, Runnable attempt) {
        onDisconnected(cause);
        workers.schedule(
                backoff.nextNanos(cause.reason(), 0),
                () -> workers.execute(() -> {
                    if (!stopped) {
                        attempt.run();
                    }
                }));
    }

    /** Is told that the session is being stopped, after which a lost connection is no news. */
    void onStopping() {
        stopped = true;
    }

    void onClosed(@Nullable SluiceException failure) {
        announcer.announce(State.CLOSED, failure);
    }

    private void tell(String opening, SluiceException cause) {
        told = cause;
        log.warn(opening + cause.getMessage());
    }

    private boolean isNews(SluiceException cause) {
        return told == null
                || told.reason() != cause.reason()
                || (isRefusal(cause) && !Objects.equals(told.getMessage(), cause.getMessage()));
    }

    private static boolean isRefusal(SluiceException cause) {
        return cause.reason() != Reason.UNREACHABLE && cause.reason() != Reason.TIMEOUT;
    }
}
