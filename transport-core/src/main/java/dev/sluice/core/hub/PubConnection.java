package dev.sluice.core.hub;

import dev.sluice.Gap;
import dev.sluice.SluiceException;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.StatusCodec;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One subscriber's connection: answers its requests, and carries its feeds. It belongs to the writer loop. */
final class PubConnection extends Connection {
    private static final int STATUS_PART = Wire.MAX_CONTROL_FRAME - 2;

    private final HubCore hub;
    private final Router router;
    private final Visitor visitor;
    private final Subscriber subscriber;

    /** A replay that waits for its turn, with the connection paused behind it. */
    private Requests.@Nullable Subscribe deferred;

    PubConnection(HubCore hub, Link link, Visitor visitor) {
        super(link, hub.router.loop, true);
        this.hub = hub;
        this.router = hub.router;
        this.visitor = visitor;
        this.subscriber = router.subscribers.attach(visitor, this);
    }

    @Override
    public void onOpen() {
        if (hub.isClosing()) {
            sayBye(Refusals.closing());
            return;
        }
        hub.roster.identify(link, visitor);
        send(hub.config.welcome(hub.epoch, 0));
        startHeartbeat(hub.config.peerTimeout(), visitor.hello().peerTimeout());
    }

    @Override
    protected boolean onMessage(int type, ByteBuffer body) {
        switch (type) {
            case Wire.PROGRESS -> {
                Requests.Progress progress = Requests.Progress.read(body);
                Feed feed = subscriber.attachedFeed(progress.id());
                if (feed != null) {
                    feed.onProgress(progress);
                }
                return true;
            }
            case Wire.SUBSCRIBE -> onSubscribe(Requests.Subscribe.read(body));
            case Wire.UNSUBSCRIBE -> subscriber.remove(body.getInt());
            case Wire.THROTTLE -> subscriber.onThrottled(body.getInt());
            case Wire.RESUMED -> subscriber.dropUnresumed();
            case Wire.ASK_STATUS -> onAskStatus();
            default -> {
                return false;
            }
        }
        subscriber.askForTurn();
        router.wake();
        // A peer that asks without reading the answers must not pile them up here.
        if (link.backlog() > 2 * allowance()) {
            pause();
        }
        return true;
    }

    private void onSubscribe(Requests.Subscribe request) {
        if (subscriber.attachedFeed(request.id()) != null) {
            throw Wire.violation("subscription " + request.id() + " is open already");
        }
        router.catchUp();
        Feed known = subscriber.feed(request.id());
        long position = request.cursor().position();
        if (known != null
                && request.start() == Requests.Start.RESUME
                && request.cursor().epoch() == hub.epoch) {
            if (!router.isBoundary(known.resumePoint(position))) {
                throw Wire.violation("subscription " + request.id() + " resumes in the middle of an event");
            }
            start(known, request, new Replies.Subscribed(request.id(), position, null));
            return;
        }
        subscriber.remove(request.id());
        if (subscriber.feeds().size() >= hub.config.maxSubscriptions()) {
            subscriber.dropUnresumed();
        }
        if (subscriber.feeds().size() >= hub.config.maxSubscriptions()) {
            throw Wire.tooManySubscriptions(hub.config.maxSubscriptions());
        }
        try {
            open(request);
        } catch (SluiceException refusal) {
            send(new Replies.Rejected(request.id(), refusal));
        }
    }

    private void open(Requests.Subscribe request) {
        List<Glob> patterns = request.patterns().stream().map(Glob::compile).toList();
        for (Glob pattern : patterns) {
            if (!visitor.access().maySubscribe(pattern)) {
                throw visitor.access().denied("subscribe to " + Text.quote(pattern.toString()));
            }
        }
        Replies.Subscribed reply = place(request);
        if (!router.mayCountFrom(reply.position(), this::resume)) {
            deferred = request;
            pause();
            return;
        }
        Duration hold = request.hold().compareTo(hub.config.maxHold()) < 0 ? request.hold() : hub.config.maxHold();
        var feed = new Feed(router, subscriber, request.id(), patterns, hold);
        subscriber.add(feed);
        feed.open(reply.position(), request.count());
        if (request.start() != Requests.Start.RESUME) {
            router.subscribers.replacePredecessor(feed);
        }
        start(feed, request, reply);
    }

    private Replies.Subscribed place(Requests.Subscribe request) {
        int id = request.id();
        long tail = router.log.tail();
        Cursor cursor = request.cursor();
        if (request.start() == Requests.Start.NOW || request.start() == Requests.Start.OLDEST) {
            return new Replies.Subscribed(id, request.start() == Requests.Start.NOW ? router.routed() : tail, null);
        }
        if (cursor.epoch() != hub.epoch) {
            boolean stored = request.start() == Requests.Start.CURSOR;
            return new Replies.Subscribed(id, tail, stored ? Gap.Cause.OTHER_HUB : Gap.Cause.HUB_RESTARTED);
        }
        if (cursor.position() < tail) {
            return new Replies.Subscribed(id, tail, Gap.Cause.CURSOR_TOO_OLD);
        }
        if (!router.isBoundary(cursor.position())) {
            throw Refusals.badCursor(cursor);
        }
        return new Replies.Subscribed(id, cursor.position(), null);
    }

    private void start(Feed feed, Requests.Subscribe request, Replies.Subscribed reply) {
        feed.attach(reply.position(), request.count(), request.credit());
        send(reply);
        subscriber.onResumed(feed);
    }

    private void onAskStatus() {
        if (!visitor.access().maySeeStatus()) {
            send(new Replies.Rejected(0, visitor.access().denied("read the status")));
            return;
        }
        byte[] bytes = StatusCodec.encode(hub.report(visitor.key()));
        for (int at = 0; at < bytes.length; at += STATUS_PART) {
            int length = Math.min(STATUS_PART, bytes.length - at);
            send(new Replies.StatusPart(at + length == bytes.length, ByteBuffer.wrap(bytes, at, length)));
        }
        if (link.backlog() > 2 * Loop.BATCH_BYTES) {
            router.subscribers.onStatusUnread(this);
        }
    }

    boolean isWritable() {
        return link.backlog() == 0;
    }

    int allowance() {
        return hub.budget.allowance();
    }

    void write(Output out) {
        out.writeTo(link);
    }

    /** Is told that no feed can send more for now. */
    void onIdle() {
        if (hub.isDraining() && !subscriber.hasUnsent()) {
            sayBye(Refusals.closing(), hub.config.closeTimeout().toNanos());
        }
    }

    @Override
    public void onDrained() {

        if (isEnded()) {
            return;
        }
        router.subscribers.onStatusRead(this);
        subscriber.askForTurn();
        router.wake();
        if (!isReading() && deferred == null) {
            link.resume();
        }
    }

    private void resume() {
        if (!isEnded()) {
            link.resume();
        }
    }

    @Override
    protected void onResumed() {
        Requests.Subscribe request = deferred;
        deferred = null;
        if (request != null) {
            onSubscribe(request);
        }
    }

    @Override
    protected boolean excusesSilence() {
        return deferred != null;
    }

    @Override
    protected void onEnded(SluiceException cause, boolean peerSaidBye) {
        router.subscribers.onStatusRead(this);
        subscriber.detach(peerSaidBye && cause.reason() == SluiceException.Reason.CLOSED);
        hub.roster.ended(link, visitor.label() + " on pub", cause, loop.epochMillis());
    }

    @Override
    protected void onGone() {
        hub.roster.gone(link);
    }
}
