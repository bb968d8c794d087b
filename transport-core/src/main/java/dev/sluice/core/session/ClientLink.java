package dev.sluice.core.session;

import dev.sluice.SluiceException;
import dev.sluice.client.ClientSettings;
import dev.sluice.core.client.Reconnector;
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
    private final Alarm departure;
    private boolean welcomed;
    private boolean moving;

    ClientLink(NativeSession session, Link link, Loop loop) {
        super(link, loop, false);
        this.session = session;
        this.deadline = new Alarm(loop, this::giveUp);
        this.departure = new Alarm(loop, this::depart);
    }

    abstract Reconnector reconnector();

    abstract Greetings.Hello hello();

    abstract void onWelcome(Greetings.Welcome welcome);

    abstract boolean onLaterMessage(int type, ByteBuffer body);

    abstract void onCut();

    /** Is told that it will leave its hub, and says for how many nanoseconds it must go on reading first. */
    long stopSending() {
        return 0;
    }

    final Greetings.Hello hello(Role role, long epoch, long hubSession, long settled) {
        ClientSettings config = session.client.settings();
        return new Greetings.Hello(
                role,
                session.id,
                epoch,
                hubSession,
                settled,
                config.peerTimeout(),
                link.socket(),
                config.name(),
                Features.ALL);
    }

    final Link link() {
        return link;
    }

    /** Ends the connection, so that it is dialled anew. Any thread may call. */
    final void leaveHub() {
        loop.execute(() -> {
            if (!isEnded()) {
                moving = true;
                departure.ensure(stopSending());
            }
        });
    }

    @Override
    public final void onOpen() {
        send(hello());
        deadline.ensure(session.client.settings().connectTimeout().toNanos());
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
        startHeartbeat(session.client.settings().peerTimeout(), welcome.peerTimeout());
        session.onWelcome(this, welcome);
        onWelcome(welcome);
        reconnector().onUp();
        return true;
    }

    @Override
    protected final void onEnded(SluiceException cause, boolean peerSaidBye) {
        deadline.cancel();
        departure.cancel();
        boolean hubClosed = peerSaidBye && cause.reason() == SluiceException.Reason.CLOSED;
        if (welcomed) {
            session.sameHub.onDown(this, hubClosed);
            onCut();
        }
        if (hubClosed) {
            // To the user, a hub that has closed is one that cannot be reached; their own bus is still open.
            reconnector()
                    .onDown(new SluiceException(
                            SluiceException.Reason.UNREACHABLE, String.valueOf(cause.getMessage())));
        } else if (moving) {
            reconnector().onMoving(cause);
        } else {
            reconnector().onDown(cause);
        }
    }

    @Override
    protected final void onGone() {
        reconnector().onClosed(link);
    }

    private void depart() {
        sayBye(new SluiceException(
                SluiceException.Reason.UNREACHABLE,
                "the client's two connections reached different hubs, so the older one is dialled anew;"
                        + " check that only one hub serves the address"));
    }

    private void giveUp() {
        sayBye(
                new SluiceException(
                        SluiceException.Reason.TIMEOUT,
                        "nothing at " + link.describe() + " has answered the handshake within "
                                + Deadline.spell(session.client.settings().connectTimeout())
                                + "; check that it is a Sluice hub, and not suspended"),
                0);
    }
}
