package dev.sluice.core.hub.deliver;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.GroupFrames;
import dev.sluice.core.wire.PresenceFrames;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One subscriber's connection: takes its requests, and carries its subscriptions. */
final class SubscriberConnection extends Connection {
    private static final int REQUEST_COST = 500;
    private static final int SUBSCRIBE_COST = 10_000;
    private static final int SUBSCRIBE_COST_PER_BYTE = 100;

    final ClientMembers members;

    private final HubContext hub;
    private final ClientIdentity client;
    private final Scheduler scheduler;
    private final Subscribers subscribers;
    private final SubscribeRequests requests;
    private final StatusReports reports;
    private final Subscriber subscriber;
    private final Calls calls;
    private final PresenceWatches watches;

    /** Null until it first makes or serves a request. */
    private @Nullable Caller caller;

    /** Whether it has stopped reading so that others get a turn. */
    private boolean yielding;

    /** The requests for the status that have no answer yet. */
    private long statusesDue;

    private boolean drained;

    SubscriberConnection(
            HubContext hub,
            Link link,
            Loop loop,
            ClientIdentity client,
            Scheduler scheduler,
            Subscribers subscribers,
            Groups groups,
            SubscribeRequests requests,
            StatusReports reports,
            Calls calls,
            PresenceWatches watches) {
        super(link, loop, true);
        this.hub = hub;
        this.client = client;
        this.scheduler = scheduler;
        this.subscribers = subscribers;
        this.requests = requests;
        this.reports = reports;
        this.calls = calls;
        this.watches = watches;
        this.subscriber = subscribers.attach(client, this);
        this.members = new ClientMembers(groups, subscriber, this);
    }

    @Override
    public void onOpen() {
        if (hub.connections().isClosing()) {
            sayBye(Refusals.closing());
            return;
        }
        hub.connections().identify(link, client, loop.epochMillis());
        send(hub.welcome(hub.epoch(), 0));
        startHeartbeat(hub.config().peerTimeout(), client.hello().peerTimeout());
    }

    @Override
    protected void onRead(int bytes) {
        subscribers.onHeard(subscriber);
    }

    @Override
    protected boolean onMessage(int type, ByteBuffer body) {
        long cost = type == Wire.SUBSCRIBE || type == GroupFrames.JOIN || type == GroupFrames.DELETE
                ? SUBSCRIBE_COST + (long) SUBSCRIBE_COST_PER_BYTE * body.remaining()
                : REQUEST_COST;
        switch (type) {
            case Wire.PROGRESS -> onProgress(Requests.Progress.read(body));
            case Wire.SUBSCRIBE -> requests.answer(Requests.Subscribe.read(body), subscriber, this::send);
            case Wire.UNSUBSCRIBE -> subscriber.remove(body.getInt());
            case Wire.RESUMED -> subscriber.dropUnresumed();
            case Wire.CLAIM -> subscriber.flow().onClaim(Requests.Claim.read(body));
            case Wire.THROTTLE -> subscriber.flow().onEcho(body.getInt());
            case Wire.ASK_STATUS -> onAskStatus();
            case PresenceFrames.WATCH, PresenceFrames.UNWATCH -> watches.onMessage(this, subscriber, type, body);
            default -> {
                if (members.onMessage(type, body)) {
                    break;
                }
                if (!CallFrames.includes(type) || !client.has(Features.REQUESTS)) {
                    return false;
                }
                caller = caller == null ? calls.attach(this, subscriber) : caller;
                cost += calls.onMessage(caller, type, body);
            }
        }
        subscriber.askForTurn();
        scheduler.wake();
        if (!scheduler.chargeRequest(cost)) {
            yielding = true;
            pause();
            scheduler.resumeLater(this::endYield);
        } else if (type != Wire.PROGRESS && link.backlog() > 2 * allowance()) {
            // A peer that asks without reading the answers must not pile them up here.
            pause();
        }
        return true;
    }

    private void onProgress(Requests.Progress progress) {
        HubSubscription subscription = subscriber.attached(progress.id());
        if (subscription != null) {
            subscription.onProgress(progress);
        }
    }

    private void onAskStatus() {
        if ((statusesDue > 0 || !refusesStatus()) && statusesDue++ == 0) {
            reports.ask(this);
        }
    }

    /** Refuses a request for the status, if the rules do not allow it. */
    boolean refusesStatus() {
        Access access = subscriber.access();
        if (!access.maySeeStatus()) {
            send(new Replies.Rejected(0, access.denied("read the status")));
        }
        return !access.maySeeStatus();
    }

    /** Is told that a request for the status has its answer. The next is taken up once the peer has read that. */
    void onStatusAnswered() {
        statusesDue--;
        askNextStatus();
    }

    private void askNextStatus() {
        if (statusesDue > 0 && isWritable()) {
            reports.ask(this);
        }
    }

    ClientIdentity.Key key() {
        return client.key();
    }

    boolean isWritable() {
        return link.backlog() == 0;
    }

    int backlog() {
        return link.backlog();
    }

    int allowance() {
        return hub.budget().allowance();
    }

    /** Writes what has been composed, and returns how many bytes that was. */
    int write(WriteComposer out) {
        return out.writeTo(link);
    }

    /** Writes whole frames. */
    void write(ByteBuffer frames) {
        link.write(frames);
    }

    /** Is told that the hub is closing, and that this client has been sent everything. */
    void finishDraining() {
        drained = true;
        sayBye(Refusals.closing(), hub.config().closeTimeout().toNanos());
    }

    @Override
    public void onDrained() {
        if (isEnded()) {
            return;
        }
        reports.onRead(this);
        askNextStatus();
        subscriber.askForTurn();
        scheduler.wake();
        watches.onDrained(this);
        if (caller != null) {
            caller.onDrained();
        }
        if (!isReading() && !yielding) {
            link.resume();
        }
    }

    private void endYield() {
        yielding = false;
        if (!isEnded() && link.backlog() <= 2 * allowance()) {
            link.resume();
        }
    }

    @Override
    protected boolean excusesSilence() {
        return yielding;
    }

    @Override
    protected void onEnded(SluiceException cause, boolean peerSaidBye) {
        watches.detach(this);
        if (caller != null) {
            calls.detach(caller);
        }
        reports.onRead(this);
        members.leaveAll(peerSaidBye && cause.reason() == SluiceException.Reason.CLOSED, cause);
        // A client whose certificate was revoked cannot come back, so its subscriptions must not hold.
        subscriber.detach(
                cause.reason() == (peerSaidBye ? SluiceException.Reason.CLOSED : SluiceException.Reason.DENIED));
        hub.connections().ended(link, client.label() + " on pub", cause, loop.epochMillis());
    }

    @Override
    protected void onGone() {
        if (drained && isWritable()) {
            subscriber.leave();
        }
        hub.connections().gone(link);
    }
}
