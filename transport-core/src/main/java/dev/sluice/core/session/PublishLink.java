package dev.sluice.core.session;

import dev.sluice.core.client.Redial;
import dev.sluice.core.io.Link;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Outcomes;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;

/** A client's pull connection. It belongs to the writer loop. */
final class PublishLink extends ClientLink {
    private final Sending sending;

    PublishLink(NativeSession session, Link link) {
        super(session, link, session.client.writer());
        this.sending = session.sending;
    }

    @Override
    Redial redial() {
        return session.pull;
    }

    @Override
    Greetings.Hello hello() {
        return hello(Role.PULL, sending.epoch(), sending.hubSession(), sending.settled());
    }

    @Override
    void onWelcome(Greetings.Welcome welcome) {
        sending.attach(this, welcome);
    }

    @Override
    boolean onLaterMessage(int type, ByteBuffer body) {
        switch (type) {
            case Wire.ACK -> sending.onAck(Outcomes.Ack.read(body));
            case Wire.REFUSED -> sending.onRefused(Outcomes.Refused.read(body));
            default -> {
                return false;
            }
        }
        return true;
    }

    @Override
    public void onDrained() {

        sending.wake();
    }

    @Override
    void onCut() {
        sending.detach();
    }
}
