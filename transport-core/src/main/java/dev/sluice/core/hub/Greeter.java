package dev.sluice.core.hub;

import dev.sluice.SluiceException;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Link;
import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.util.Set;

/** A connection until its hello, which says on which loop it belongs. It belongs to the reader loop. */
final class Greeter extends Connection {
    private final HubCore hub;
    private final Set<Role> roles;
    private final Alarm deadline;

    Greeter(HubCore hub, Link link, Set<Role> roles) {
        super(link, hub.intake.loop, false);
        this.hub = hub;
        this.roles = roles;
        this.deadline = new Alarm(loop, () -> sayBye(Refusals.noHello(hub.config.connectTimeout())));
    }

    @Override
    public void onOpen() {
        if (hub.isClosing()) {
            sayBye(Refusals.closing());
        } else if (hub.roster.admit(link, hub.config.maxConnections())) {
            hub.greeters.add(this);
            deadline.ensure(hub.config.connectTimeout().toNanos());
        } else {
            sayBye(Refusals.tooManyConnections(hub.config.maxConnections()));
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
        link.handOver(hello.role() == Role.PULL ? loop : hub.router.loop, peer -> {
            Visitor visitor = Visitor.of(hello, peer, link, hub.config.rules());
            return hello.role() == Role.PULL
                    ? new PullConnection(hub, link, visitor)
                    : new PubConnection(hub, link, visitor);
        });
        return true;
    }

    @Override
    protected void onEnded(SluiceException cause, boolean peerSaidBye) {
        leave();
        hub.roster.ended(link, "a peer at " + link.describe(), cause, loop.epochMillis());
    }

    @Override
    protected void onGone() {
        hub.roster.gone(link);
    }

    private void leave() {
        deadline.cancel();
        hub.greeters.remove(this);
    }
}
