package dev.sluice.core.hub;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A connection until its hello, which says on which loop it belongs. It belongs to the reader loop. */
final class Greeter extends Connection {
    /** How long a connection over the limit waits for dead publishers to be found, which may make room for it. */
    private static final long SECOND_CHANCE_NANOS = TimeUnit.MILLISECONDS.toNanos(120);

    private final HubContext hub;
    private final Set<Role> roles;
    private final Host host;
    private final Alarm deadline;
    private final Alarm secondChance;
    private boolean hadSecondChance;

    Greeter(HubContext hub, Link link, Loop loop, Set<Role> roles, Host host) {
        super(link, loop, false);
        this.hub = hub;
        this.roles = roles;
        this.host = host;
        this.deadline =
                new Alarm(loop, () -> sayBye(Refusals.noHello(hub.config().connectTimeout())));
        this.secondChance = new Alarm(loop, this::askAgain);
    }

    @Override
    public void onOpen() {
        int limit = hub.config().maxConnections();
        if (hub.connections().isClosing()) {
            sayBye(Refusals.closing());
        } else if (hub.connections().admit(link, limit)) {
            deadline.ensure(hub.config().connectTimeout().toNanos());
        } else if (host.probeWaitingPublishers() && !hadSecondChance) {
            pause();
            secondChance.ensure(SECOND_CHANCE_NANOS);
        } else {
            sayBye(Refusals.tooManyConnections(limit));
        }
    }

    private void askAgain() {
        hadSecondChance = true;
        onOpen();
        if (!isEnded()) {
            link.resume();
        }
    }

    @Override
    protected boolean onMessage(int type, ByteBuffer body) {
        if (type != Wire.HELLO) {
            return false;
        }
        Greetings.Hello hello = Greetings.Hello.read(body);
        if (!roles.contains(hello.role())) {
            throw Wire.violation("this socket does not serve the " + hello.role() + " role");
        }
        leave();
        pause();
        host.handOver(link, hello);
        return true;
    }

    @Override
    protected void onEnded(SluiceException cause, boolean peerSaidBye) {
        leave();
        hub.connections().ended(link, "a peer at " + link.describe(), cause, loop.epochMillis());
    }

    @Override
    protected void onGone() {
        hub.connections().gone(link);
    }

    private void leave() {
        deadline.cancel();
        secondChance.cancel();
        host.onGreeted(this);
    }

    /** What a greeter needs of its hub. */
    interface Host {
        /** Has the waiting publishers checked for having died, and says whether there are any. */
        boolean probeWaitingPublishers();

        /** Gives a link that has said hello to the side of the hub that serves its role. */
        void handOver(Link link, Greetings.Hello hello);

        /** Is told that a greeter is done. */
        void onGreeted(Greeter greeter);
    }
}
