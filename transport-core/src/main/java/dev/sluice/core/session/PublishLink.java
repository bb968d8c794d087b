package dev.sluice.core.session;

import dev.sluice.core.client.Reconnector;
import dev.sluice.core.io.Link;
import dev.sluice.core.wire.BridgeFrames;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Outcomes;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;

/** A client's pull connection. It belongs to the writer loop. */
final class PublishLink extends ClientLink {
    /** Longer than a hub puts off an acknowledgement. */
    private static final long LAST_ANSWERS_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final EventSender sender;

    PublishLink(NativeSession session, Link link) {
        super(session, link, session.loops.writer());
        this.sender = session.sender;
    }

    @Override
    Reconnector reconnector() {
        return session.pull;
    }

    @Override
    Greetings.Hello hello() {
        return hello(Role.PULL, sender.epoch(), sender.hubSession(), sender.settled());
    }

    @Override
    void onWelcome(Greetings.Welcome welcome) {
        sender.attach(this, welcome);
        session.bridgeClaims.attach(this, welcome.features());
    }

    @Override
    boolean onLaterMessage(int type, ByteBuffer body) {
        switch (type) {
            case Wire.ACK -> sender.onAck(Outcomes.Ack.read(body));
            case Wire.REFUSED -> sender.onRefused(Outcomes.Refused.read(body));
            case BridgeFrames.BRIDGE_GRANTED -> session.bridgeClaims.onGranted(BridgeFrames.Granted.read(body));
            case BridgeFrames.BRIDGE_REFUSED -> {
                BridgeFrames.Refused refused = BridgeFrames.Refused.read(body);
                session.bridgeClaims.onRefused(refused.id(), refused.reason());
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    @Override
    public void onDrained() {
        sender.wake();
    }

    /** An event whose answer is left unread would have an unknown outcome. */
    @Override
    long stopSending() {
        sender.detach();
        return LAST_ANSWERS_NANOS;
    }

    @Override
    void onCut() {
        sender.detach();
        session.bridgeClaims.detach();
    }
}
