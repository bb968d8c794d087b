package dev.sluice.core.session;

import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.client.BridgeClaim;
import dev.sluice.client.BridgeState;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Position;
import dev.sluice.client.PresenceWatch;
import dev.sluice.client.Server;
import dev.sluice.client.Session;
import dev.sluice.core.client.ClientLoops;
import dev.sluice.core.client.Connectivity;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.client.Reconnector;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's two connections to a Sluice hub, and what they add up to. Thread-safe. */
public final class NativeSession implements Session {
    final Client client;
    final ClientLoops loops;
    final UUID id;
    final ClaimSender claims;
    final EventSender sender;
    final SubscriptionTable subscriptions;
    final MemberTable members;
    final StatusRequests statusRequests;
    final CallChannel calls;
    final OwnWatches watches = new OwnWatches();
    final BridgeClaims bridgeClaims = new BridgeClaims();
    final SameHub sameHub = new SameHub();
    final Reconnector pull;
    final Reconnector pub;

    private final String address;
    private final Connectivity connectivity;
    private volatile int maxEventSize = Wire.MAX_EVENT;

    /** The features of the hub, or all of them while there is none. */
    private volatile long hubFeatures = Features.ALL;

    private volatile long hubId;
    private volatile @Nullable SluiceException pullDenied;
    private volatile @Nullable SluiceException pubDenied;

    /** Makes a session. The id must be random. */
    @SuppressWarnings("this-escape") // The parts only store the reference.
    public NativeSession(Client client, ClientLoops loops, String address, UUID id, Function<Role, Dialer> dialers) {
        this.client = client;
        this.loops = loops;
        this.address = address;
        this.id = id;
        this.claims = new ClaimSender(client.flowControl(), loops.reader());
        this.sender = new EventSender(client.publishQueue(), loops.writer(), claims);
        this.calls = new CallChannel(loops.reader());
        this.subscriptions = new SubscriptionTable(loops.reader());
        this.members = new MemberTable(loops.reader());
        // Reporting first makes the status show this client's own subscriptions as they are now.
        this.statusRequests = new StatusRequests(subscriptions::reportAll);
        this.pull = new Reconnector(
                loops.writer(), dialers.apply(Role.PULL), link -> new PublishLink(this, link), this::onChange);
        this.pub = new Reconnector(
                loops.reader(), dialers.apply(Role.PUB), link -> new SubscribeLink(this, link), this::onChange);
        this.connectivity = new Connectivity(client, List.of(pull, pub), Set.of(Reason.DENIED, Reason.UNREACHABLE));
    }

    @Override
    public void start() {
        connectivity.start();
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
        sender.onQueued(size);
    }

    @Override
    public void onAwaited() {
        sender.wake();
    }

    @Override
    public void onClaimChanged() {
        claims.wake();
    }

    @Override
    public Set<Capability> capabilities() {
        return HubCapabilities.of(hubFeatures);
    }

    @Override
    public SluiceException unsupported(Capability capability) {
        return HubCapabilities.missing(capability);
    }

    @Override
    public void subscribe(DeliveryQueue queue) {
        throwIfSet(pubDenied);
        if (queue.membership().isPresent()) {
            var member = new ClientMember(client, loops.reader(), members, queue);
            execute(() -> members.add(member));
            return;
        }
        var subscription = new ClientSubscription(client, loops.reader(), subscriptions, queue);
        execute(() -> subscriptions.add(subscription));
    }

    @Override
    public void unsubscribe(DeliveryQueue queue) {
        execute(queue.membership().isPresent() ? () -> members.remove(queue) : () -> subscriptions.remove(queue));
    }

    @Override
    public CompletableFuture<Boolean> deleteGroup(String name) {
        var answer = new CompletableFuture<Boolean>();
        execute(() -> members.delete(name, answer));
        return answer;
    }

    @Override
    public String cursor(Position position) {
        return new Cursor(position.epoch(), position.offset()).toString();
    }

    @Override
    public long hubId() {
        return hubId;
    }

    @Override
    public CompletableFuture<BridgeState> claimBridge(BridgeClaim claim) {
        var answer = new CompletableFuture<BridgeState>();
        loops.writer().execute(() -> bridgeClaims.add(claim, answer));
        return answer;
    }

    @Override
    public CompletableFuture<Status> status() {
        throwIfSet(pubDenied);
        var answer = new CompletableFuture<Status>();
        execute(() -> statusRequests.add(answer));
        return answer;
    }

    @Override
    public CompletableFuture<Event> request(String tag, Payload payload, boolean nested) {
        return calls.requests.add(tag, payload, nested);
    }

    @Override
    public void serve(Server server) {
        calls.servers.add(server);
    }

    @Override
    public void unserve(Server server) {
        calls.servers.remove(server);
    }

    @Override
    public CompletableFuture<Void> flushReplies() {
        return calls.servers.flushReplies();
    }

    @Override
    public void watch(PresenceWatch watch) {
        execute(() -> watches.add(watch));
    }

    @Override
    public void unwatch(PresenceWatch watch) {
        execute(() -> watches.remove(watch));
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
    public CompletableFuture<Void> stop(Duration timeout) {
        var bye = new SluiceException(Reason.CLOSED, "the client closed");
        long nanos = timeout.toNanos();
        return CompletableFuture.allOf(pull.stop(nanos, () -> sender.close(bye, nanos)), pub.stop(nanos, () -> {
            members.flush();
            subscriptions.close(bye, nanos);
            denyReading(new SluiceException(Reason.CLOSED, "the bus is closed"));
        }));
    }

    @Override
    public void release(Duration timeout) {
        loops.release().accept(Deadline.after(timeout));
    }

    @Override
    public void execute(Runnable task) {
        loops.reader().execute(task);
    }

    @Override
    public boolean runsHandlers() {
        return loops.direct();
    }

    void onWelcome(ClientLink link, Greetings.Welcome welcome) {
        maxEventSize = welcome.maxEventSize();
        hubFeatures = welcome.features();
        hubId = welcome.hubId();
        client.flowControl().setLogSize(welcome.logSize());
        sameHub.onUp(link, welcome.hubId());
    }

    private void denyReading(@Nullable SluiceException reason) {
        subscriptions.deny(reason);
        members.deny(reason);
        statusRequests.deny(reason);
        watches.deny(reason);
    }

    private synchronized void onChange() {
        Reconnector.Standing pullNow = pull.standing();
        Reconnector.Standing pubNow = pub.standing();
        if (!pullNow.up() && !pubNow.up()) {
            // The next hub may have another cap, and refuses by itself what is over it.
            maxEventSize = Wire.MAX_EVENT;
            hubFeatures = Features.ALL;
        }
        // Only the other role's success shows that this one is denied, rather than the whole client.
        SluiceException noPull = pubNow.everUp() ? pullNow.denial() : null;
        SluiceException noPub = pullNow.everUp() ? pubNow.denial() : null;
        pullDenied = noPull;
        pubDenied = noPub;
        // A hub whose disk is full ends the pull connection, but remembers that this client may publish.
        SluiceException pullFailure = pullNow.failure();
        boolean publisher = pullNow.up() || (pullFailure != null && pullFailure.reason() == Reason.LIMIT);
        calls.onStanding(publisher && pubNow.up() && !sameHub.isSplit(), noPull != null ? noPull : noPub);
        loops.writer().execute(() -> {
            sender.deny(noPull);
            bridgeClaims.deny(noPull);
        });
        loops.reader().execute(() -> denyReading(subscriptions.isConnected() ? null : noPub));
        if (!sameHub.isSplit()) {
            connectivity.onChange();
        }
    }

    private static void throwIfSet(@Nullable SluiceException denial) {
        if (denial != null) {
            throw Deadline.rethrown(denial);
        }
    }
}
