package dev.sluice.salt;

import dev.sluice.Capability;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Session;
import dev.sluice.core.client.ClientLoops;
import dev.sluice.core.client.Connectivity;
import dev.sluice.core.net.Sockets;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A client's connections to Salt, and the refusal of what Salt cannot do. Thread-safe. */
final class SaltSession implements Session {
    private final SaltConfig config;
    private final ClientLoops loops;
    private final PubSide pub;

    /** Null without a stated framing: the pull socket is then never touched. */
    private final @Nullable PullSide pull;

    private final Connectivity connectivity;

    /** The framing of the pub socket, once an event has come. */
    private volatile @Nullable Framing heard;

    SaltSession(Client client, SaltConfig config, Sockets sockets) {
        this.config = config;
        this.loops = sockets.clientLoops(client);
        Duration timeout = client.settings().connectTimeout();
        Framing framing = config.framing();
        PullSide sender = framing == null
                ? null
                : new PullSide(client, loops.writer(), sockets.dialer(config.pull(), timeout), framing, this::onChange);
        this.pull = sender;
        this.pub = new PubSide(
                client, loops.reader(), sockets.dialer(config.pub(), timeout), this::onChange, this::onPubFraming);
        // One socket is enough, whatever is wrong with the other, unless Salt is merely busy.
        this.connectivity = new Connectivity(
                client,
                sender == null ? List.of(pub.reconnector) : List.of(pub.reconnector, sender.reconnector),
                EnumSet.complementOf(EnumSet.of(Reason.TIMEOUT)));
    }

    @Override
    public void start() {
        connectivity.start();
    }

    @Override
    public Payload prepare(String tag, Payload payload) {
        if (pull == null) {
            throw unsupported(
                    "publishing to Salt needs the setting framing or version, since Salt drops a wrongly framed event"
                            + " in silence; add to the address " + Framing.BY_VERSION);
        }
        SluiceException refusal = pull.refusal();
        if (refusal != null) {
            throw Deadline.rethrown(refusal);
        }
        if (payload.size() > config.maxEventSize()) {
            throw new SluiceException(
                    Reason.TOO_LARGE,
                    "the payload of " + Text.quote(tag) + " is " + payload.size() + " bytes and the limit is "
                            + config.maxEventSize() + "; send less, or raise maxEventSize in the address");
        }
        return OutgoingPayload.of(
                payload, SaltTime.stamp(Instant.now(), config.dialect().stampsZone(heard)));
    }

    @Override
    public void onQueued(int size) {
        onAwaited();
    }

    @Override
    public void onAwaited() {
        if (pull != null) {
            pull.wake();
        }
    }

    /** Salt never refuses a subscription that was live, so there is nothing to retry but the connection. */
    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.RETRY_WHEN_REFUSED);
    }

    @Override
    public void subscribe(DeliveryQueue queue) {
        SubscribeOptions options = queue.options();
        if (options.isFromStart() || options.cursor().isPresent()) {
            throw unsupported("Salt keeps no log, so a subscription can start neither at its start nor at a cursor"
                    + " or a time;"
                    + " subscribe from the present");
        }
        if (!options.hold().orElse(Duration.ZERO).isZero()) {
            throw unsupported("Salt's publishers cannot be held for a subscription; leave the hold out, and raise"
                    + " window to absorb longer bursts");
        }
        SluiceException denial = pub.reconnector.standing().denial();
        if (denial != null) {
            throw Deadline.rethrown(denial);
        }
        pub.subscribe(queue);
    }

    @Override
    public void unsubscribe(DeliveryQueue queue) {
        pub.unsubscribe(queue);
    }

    @Override
    public CompletableFuture<Status> status() {
        throw unsupported("Salt's bus reports no status; follow the connection with a StateListener");
    }

    @Override
    public String diagnosis() {
        SluiceException failure = connectivity.failure();
        return failure != null
                ? "not connected: " + failure.getMessage()
                : "Salt at " + config.address() + " is not reading; check whether it is suspended or overloaded";
    }

    @Override
    public CompletableFuture<Void> stop(Duration timeout) {
        long timeoutNanos = timeout.toNanos();
        return pull == null
                ? pub.stop(timeoutNanos)
                : CompletableFuture.allOf(pub.stop(timeoutNanos), pull.stop(timeoutNanos));
    }

    @Override
    public void release(Duration timeout) {
        loops.release().accept(Deadline.after(timeout));
    }

    @Override
    public void execute(Runnable task) {
        loops.reader().execute(task);
    }

    private void onPubFraming(Framing seen) {
        heard = seen;
        if (pull != null) {
            pull.onPubFraming(seen);
        }
    }

    private void onChange() {
        connectivity.onChange();
    }

    private static SluiceException unsupported(String message) {
        return new SluiceException(Reason.UNSUPPORTED, message);
    }
}
