package dev.sluice.core.session;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.core.client.Client;
import dev.sluice.core.client.Connectivity;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.client.Mailbox;
import dev.sluice.core.client.Redial;
import dev.sluice.core.client.Session;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.Deadline;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's two connections to a Sluice hub, and what they add up to. Thread-safe. */
public final class NativeSession implements Session {
    final Client client;
    final UUID id;
    final Sending sending;
    final Receiving receiving;
    final Redial pull;
    final Redial pub;

    private final String address;
    private final Connectivity connectivity;
    private volatile int maxEventSize = Wire.MAX_EVENT;
    private volatile @Nullable SluiceException pullDenied;
    private volatile @Nullable SluiceException pubDenied;

    /** Makes a session. The id must be random. */
    @SuppressWarnings("this-escape") // The parts only store the reference.
    public NativeSession(Client client, String address, UUID id, Function<Role, Dialer> dialers) {
        this.client = client;
        this.address = address;
        this.id = id;
        this.sending = new Sending(client);
        this.receiving = new Receiving(client);
        this.pull = new Redial(
                client.writer(), dialers.apply(Role.PULL), link -> new PublishLink(this, link), this::onChange);
        this.pub = new Redial(
                client.reader(), dialers.apply(Role.PUB), link -> new SubscribeLink(this, link), this::onChange);
        this.connectivity =
                new Connectivity(client, address, List.of(pull, pub), Set.of(Reason.DENIED, Reason.UNREACHABLE));
    }

    @Override
    public CompletableFuture<Void> start() {
        return connectivity.start();
    }

    @Override
    public Payload prepare(String tag, Payload payload) {
        if (payload.size() > maxEventSize) {
            throw Wire.tooLarge(tag, payload.size(), maxEventSize);
        }
        throwIfSet(pullDenied);
        return payload;
    }

    @Override
    public void onQueued(int size) {
        sending.onQueued(size);
    }

    @Override
    public void onAwaited() {
        sending.wake();
    }

    @Override
    public void subscribe(Mailbox mailbox) {
        throwIfSet(pubDenied);
        var stream = new ClientSubscription(client, receiving, mailbox);
        client.reader().execute(() -> receiving.add(stream));
    }

    @Override
    public void unsubscribe(Mailbox mailbox) {
        client.reader().execute(() -> receiving.remove(mailbox));
    }

    @Override
    public CompletableFuture<Status> status() {
        throwIfSet(pubDenied);
        var answer = new CompletableFuture<Status>();
        client.reader().execute(() -> receiving.askStatus(answer));
        return answer;
    }

    @Override
    public String diagnosis() {
        SluiceException failure = connectivity.failure();
        if (failure != null) {
            return "not connected: " + failure.getMessage();
        }
        return connectivity.isUp()
                ? "the hub at " + address
                        + " has not answered: it may be busy or suspended, or be waiting for a slow subscription, which its status names"
                : "nothing at " + address
                        + " has answered the handshake; check that it is a Sluice hub, and not suspended";
    }

    @Override
    public CompletableFuture<Void> stop(long timeoutNanos) {
        var bye = new SluiceException(Reason.CLOSED, "the client closed");
        return CompletableFuture.allOf(
                pull.stop(timeoutNanos, () -> sending.close(bye, timeoutNanos)),
                pub.stop(timeoutNanos, () -> receiving.close(bye, timeoutNanos)));
    }

    void onWelcome(Greetings.Welcome welcome) {
        maxEventSize = welcome.maxEventSize();
    }

    private synchronized void onChange() {
        Redial.Standing pullNow = pull.standing();
        Redial.Standing pubNow = pub.standing();
        if (!pullNow.up() && !pubNow.up()) {
            // The next hub may have another cap, and refuses by itself what is over it.
            maxEventSize = Wire.MAX_EVENT;
        }
        // Only the other role's success shows that this one is denied, rather than the whole client.
        SluiceException noPull = pubNow.everUp() ? pullNow.denial() : null;
        SluiceException noPub = pullNow.everUp() ? pubNow.denial() : null;
        pullDenied = noPull;
        pubDenied = noPub;
        client.writer().execute(() -> sending.deny(noPull));
        client.reader().execute(() -> receiving.deny(noPub));
        connectivity.onChange();
    }

    private static void throwIfSet(@Nullable SluiceException denial) {
        if (denial != null) {
            throw Deadline.rethrown(denial);
        }
    }
}
