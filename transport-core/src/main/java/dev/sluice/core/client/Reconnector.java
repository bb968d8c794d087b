package dev.sluice.core.client;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.runtime.Backoff;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps one connection up, trying for ever with back-off and jitter. It belongs to its loop, but for {@link #standing}. */
public final class Reconnector {
    private final Loop loop;
    private final Dialer dialer;
    private final Function<Link, Link.Receiver> connections;
    private final Runnable onChange;
    private final Alarm retry;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final Set<Link> unclosed = new LinkedHashSet<>();
    private final Backoff backoff;
    private long attemptStartNanos;
    private boolean stopping;
    private volatile Standing standing = new Standing(false, false, false, null);

    /**
     * Makes one that has not dialled yet.
     *
     * @param connections makes each connection, which must report here in turn: up (perhaps), down, closed
     * @param onChange is run after each attempt and each cut
     */
    public Reconnector(Loop loop, Dialer dialer, Function<Link, Link.Receiver> connections, Runnable onChange) {
        this.loop = loop;
        this.dialer = dialer;
        this.connections = connections;
        this.onChange = onChange;
        this.backoff = new Backoff(loop::jitter);
        this.retry = new Alarm(loop, this::dial);
    }

    /** Makes the first attempt. Any thread may call. */
    public void start() {
        loop.execute(this::dial);
    }

    /** Is told that the connection is ready for use. */
    public void onUp() {
        assert loop.inLoop();
        dialer.onUp();
        standing = new Standing(true, true, false, null);
        onChange.run();
    }

    /** Is told that the attempt failed or the connection ended. */
    public void onDown(SluiceException cause) {
        onDown(cause, false);
    }

    /** Is told that the connection was given up to reach another hub. The pauses grow, in case it never does. */
    public void onMoving(SluiceException cause) {
        onDown(cause, true);
    }

    private void onDown(SluiceException cause, boolean moving) {
        assert loop.inLoop();
        if (!stopping && dialer.failOver(cause)) {
            return;
        }
        if (standing.up && !moving && cause.reason() != Reason.PROTOCOL && cause.reason() != Reason.LIMIT) {
            backoff.reset();
        }
        long attemptNanos = standing.up ? 0 : loop.nanoTime() - attemptStartNanos;
        standing = new Standing(false, standing.everUp, moving, cause);
        if (!stopping) {
            retry.ensure(backoff.nextNanos(cause.reason(), attemptNanos));
            onChange.run();
        }
    }

    /** Is told that a connection's socket is closed. */
    public void onClosed(Link link) {
        assert loop.inLoop();
        unclosed.remove(link);
        if (stopping && unclosed.isEmpty()) {
            stopped.complete(null);
        }
    }

    /** Stops trying, runs the farewell, and closes every socket by the deadline. Any thread may call. */
    public CompletableFuture<Void> stop(long timeoutNanos, Runnable farewell) {
        loop.execute(() -> {
            stopping = true;
            retry.cancel();
            try {
                farewell.run();
            } finally {
                List.copyOf(unclosed).forEach(link -> link.finish(timeoutNanos));
            }
            if (unclosed.isEmpty()) {
                stopped.complete(null);
            }
        });
        return stopped;
    }

    /** Its state at this moment. */
    public Standing standing() {
        return standing;
    }

    private void dial() {
        if (stopping) {
            return;
        }
        attemptStartNanos = loop.nanoTime();
        dialer.dial(
                loop,
                link -> {
                    unclosed.add(link);
                    if (stopping) {
                        link.close();
                    }
                    return connections.apply(link);
                },
                this::onDown);
    }

    /**
     * A connection at one moment.
     *
     * @param up whether it is ready for use
     * @param everUp whether it ever was
     * @param moving whether it is down only because it was given up to reach another hub
     * @param failure why it is down, once an attempt has failed
     */
    public record Standing(
            boolean up,
            boolean everUp,
            boolean moving,
            @Nullable SluiceException failure) {
        /** Its failure, if it is denied and has never been let in. */
        public @Nullable SluiceException denial() {
            return (failure != null && failure.reason() == Reason.DENIED && !everUp) ? failure : null;
        }
    }
}
