package dev.sluice.core.session;

import dev.sluice.core.client.Redial;
import dev.sluice.core.io.Link;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;

/** A client's pub connection. It belongs to the reader loop, and never stops reading: credit bounds what can come. */
final class SubscribeLink extends ClientLink {
    private final Receiving receiving;

    SubscribeLink(NativeSession session, Link link) {
        super(session, link, session.client.reader());
        this.receiving = session.receiving;
    }

    @Override
    Redial redial() {
        return session.pub;
    }

    @Override
    Greetings.Hello hello() {
        return hello(Role.PUB, 0, 0, 0);
    }

    @Override
    void onWelcome(Greetings.Welcome welcome) {
        receiving.attach(this, welcome);
    }

    @Override
    public void onEvents(int type, int subscription, ByteBuffer bytes) {
        if (type != Wire.DELIVER) {
            super.onEvents(type, subscription, bytes);
        }
        receiving.with(subscription, stream -> stream.onBytes(bytes));
        bytes.position(bytes.limit());
    }

    @Override
    boolean onLaterMessage(int type, ByteBuffer body) {
        switch (type) {
            case Wire.SUBSCRIBED -> {
                Replies.Subscribed reply = Replies.Subscribed.read(body);
                receiving.with(reply.id(), stream -> stream.onSubscribed(reply));
            }
            case Wire.MARK -> {
                Replies.Mark mark = Replies.Mark.read(body);
                receiving.with(mark.id(), stream -> stream.onMark(mark));
            }
            case Wire.GAP -> {
                Replies.GapFrame jump = Replies.GapFrame.read(body);
                receiving.with(jump.id(), stream -> stream.onJump(jump));
            }
            case Wire.JAMMED -> receiving.with(body.getInt(), stream -> stream.mailbox.onJammed());
            case Wire.THROTTLE -> onThrottle(body.getInt());
            case Wire.REJECTED -> receiving.onRejected(Replies.Rejected.read(body));
            case Wire.STATUS -> receiving.onStatusPart(Replies.StatusPart.read(body));
            default -> {
                return false;
            }
        }
        return true;
    }

    private void onThrottle(int number) {
        session.client.outbox().throttle(number != 0);
        if (number != 0) {
            send(new Message.Brief(Wire.THROTTLE, number));
        }
    }

    @Override
    protected void onBatchEnd() {
        receiving.postAll();
    }

    @Override
    public void onDrained() {

        receiving.reportSoon();
    }

    @Override
    void onCut() {
        receiving.detach();
    }
}
