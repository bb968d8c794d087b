package dev.sluice.core.session;

import dev.sluice.SluiceException;
import dev.sluice.core.client.ClientConfig;
import dev.sluice.core.client.Redial;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.Deadline;
import java.nio.ByteBuffer;

/** The handshake of either of a client's connections. It belongs to that connection's loop. */
abstract class ClientLink extends Connection {
    final NativeSession session;

    private final Alarm deadline;
    private boolean welcomed;

    ClientLink(NativeSession session, Link link, Loop loop) {
        super(link, loop, false);
        this.session = session;
        this.deadline = new Alarm(loop, this::giveUp);
    }

    abstract Redial redial();

    abstract Greetings.Hello hello();

    abstract void onWelcome(Greetings.Welcome welcome);

    abstract boolean onLaterMessage(int type, ByteBuffer body);

    abstract void onCut();

    final Greetings.Hello hello(Role role, long epoch, long hubSession, long settled) {
        ClientConfig config = session.client.config();
        return new Greetings.Hello(
                role,
                session.id,
                epoch,
                hubSession,
                settled,
                config.peerTimeout(),
                link.socket(),
                config.name(),
                Features.NONE);
    }

    final Link link() {
        return link;
    }

    @Override
    public final void onOpen() {
        send(hello());
        deadline.ensure(session.client.config().connectTimeout().toNanos());
    }

    @Override
    protected final boolean onMessage(int type, ByteBuffer body) {
        if (welcomed) {
            return onLaterMessage(type, body);
        }
        if (type != Wire.WELCOME) {
            return false;
        }
        Greetings.Welcome welcome = Greetings.Welcome.read(body);
        welcomed = true;
        deadline.cancel();
        startHeartbeat(session.client.config().peerTimeout(), welcome.peerTimeout());
        onWelcome(welcome);
        session.onWelcome(welcome);
        redial().onUp();
        return true;
    }

    @Override
    protected final void onEnded(SluiceException cause, boolean peerSaidBye) {
        deadline.cancel();
        if (welcomed) {
            onCut();
        }
        // To the user, a hub that has closed is one that cannot be reached; their own bus is still open.
        boolean hubClosed = peerSaidBye && cause.reason() == SluiceException.Reason.CLOSED;
        redial().onDown(
                        hubClosed
                                ? new SluiceException(
                                        SluiceException.Reason.UNREACHABLE, String.valueOf(cause.getMessage()))
                                : cause);
    }

    @Override
    protected final void onGone() {
        redial().onClosed(link);
    }

    private void giveUp() {
        sayBye(
                new SluiceException(
                        SluiceException.Reason.TIMEOUT,
                        "nothing at " + link.describe() + " has answered the handshake within "
                                + Deadline.spell(session.client.config().connectTimeout())
                                + "; check that it is a Sluice hub, and not suspended"),
                0);
    }
}
