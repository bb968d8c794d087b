package dev.sluice.core.session;

import dev.sluice.core.client.Reconnector;
import dev.sluice.core.io.Link;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.GroupFrames;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.PresenceFrames;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;

/** A client's pub connection. It belongs to the reader loop, and never stops reading: credit bounds what can come. */
final class SubscribeLink extends ClientLink {
    private final SubscriptionTable subscriptions;

    SubscribeLink(NativeSession session, Link link) {
        super(session, link, session.loops.reader());
        this.subscriptions = session.subscriptions;
    }

    @Override
    Reconnector reconnector() {
        return session.pub;
    }

    @Override
    Greetings.Hello hello() {
        return hello(Role.PUB, 0, 0, 0);
    }

    @Override
    void onWelcome(Greetings.Welcome welcome) {
        subscriptions.attach(this, welcome);
        session.members.attach(this, welcome);
        session.statusRequests.attach(this);
        session.calls.attach(link, welcome);
        session.watches.attach(this, welcome);
        if (Features.has(welcome.features(), Features.TRANSIT)) {
            session.claims.attach(this);
        }
    }

    @Override
    public void onEvents(int type, int id, ByteBuffer bytes) {
        if (type != Wire.DELIVER) {
            super.onEvents(type, id, bytes);
        }
        subscriptions.with(id, subscription -> subscription.onBytes(bytes));
        bytes.position(bytes.limit());
    }

    @Override
    boolean onLaterMessage(int type, ByteBuffer body) {
        if (CallFrames.includes(type)) {
            session.calls.onMessage(type, body);
            return true;
        }
        if (PresenceFrames.includes(type)) {
            session.watches.onMessage(type, body);
            return true;
        }
        if (GroupFrames.includes(type)) {
            session.members.onMessage(type, body);
            return true;
        }
        switch (type) {
            case Wire.SUBSCRIBED -> {
                Replies.Subscribed reply = Replies.Subscribed.read(body);
                subscriptions.with(reply.id(), subscription -> subscription.onSubscribed(reply));
            }
            case Wire.MARK -> {
                Replies.Mark mark = Replies.Mark.read(body);
                subscriptions.with(mark.id(), subscription -> subscription.onMark(mark));
            }
            case Wire.GAP -> {
                Replies.GapFrame gap = Replies.GapFrame.read(body);
                subscriptions.with(gap.id(), subscription -> subscription.onGap(gap));
            }
            case Wire.JAMMED -> subscriptions.with(body.getInt(), subscription -> subscription.queue.onJammed());
            case Wire.THROTTLE -> onThrottle(body.getInt());
            case Wire.PRESSURE -> onPressure(body.getInt());
            case Wire.WARNING -> {
                Replies.Warning warning = Replies.Warning.read(body);
                subscriptions.with(warning.id(), subscription -> subscription.warn(warning.text()));
            }
            case Wire.REJECTED -> onRejected(Replies.Rejected.read(body));
            case Wire.STATUS -> {
                subscriptions.postAll();
                session.statusRequests.onPart(Replies.StatusPart.read(body));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void onRejected(Replies.Rejected rejected) {
        if (rejected.id() == 0) {
            session.statusRequests.onRejected(rejected.reason());
        } else {
            subscriptions.with(
                    rejected.id(), subscription -> subscriptions.onRejected(subscription, rejected.reason()));
        }
    }

    /** The field is unsigned. */
    private void onPressure(int level) {
        session.client.flowControl().setPressure(level < 0 ? Integer.MAX_VALUE : level);
    }

    private void onThrottle(int number) {
        session.client.flowControl().throttle(number != 0);
        if (number != 0) {
            send(new Message.Brief(Wire.THROTTLE, number));
        }
    }

    @Override
    protected void onBatchEnd() {
        session.members.postAll();
        subscriptions.postAll();
    }

    @Override
    public void onDrained() {
        session.claims.onDrained();
        session.calls.flush();
        subscriptions.reportSoon();
    }

    @Override
    void onCut() {
        subscriptions.detach();
        session.members.detach();
        session.statusRequests.detach();
        session.calls.detach();
        session.watches.detach();
        session.claims.detach();
        session.client.flowControl().throttle(false);
        session.client.flowControl().setPressure(0);
    }
}
