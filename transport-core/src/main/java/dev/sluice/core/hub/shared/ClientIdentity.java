package dev.sluice.core.hub.shared;

import dev.sluice.Sender;
import dev.sluice.Status;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Peer;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.syntax.Text;
import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;
import java.util.UUID;

/** A client on one connection, once it has said hello and the hub has found out who it is. */
public record ClientIdentity(
        Key key, Sender sender, OptionalLong pid, Greetings.Hello hello, Status.Connection connection) {

    /** Joins what the client says of itself to what the kernel or TLS says of it. */
    public static ClientIdentity of(Greetings.Hello hello, Peer verified, Link link) {
        boolean fits = verified.identity().getBytes(StandardCharsets.UTF_8).length <= Envelope.MAX_IDENTITY;
        Peer peer = fits ? verified : Peer.UNVERIFIED;
        var sender = new Sender(peer.proof(), peer.identity(), hello.name());
        return new ClientIdentity(
                new Key(Access.who(sender), hello.client()),
                sender,
                peer.pid(),
                hello,
                new Status.Connection(hello.role().toString(), link.describe(), link.socket(), hello.socket()));
    }

    /** Whether the client has a feature. */
    public boolean has(long feature) {
        return Features.has(hello.features(), feature);
    }

    /** Who it is, for people. */
    public String label() {
        return Text.quote(sender.claimedName()) + " (" + Text.escape(key.who())
                + (pid.isPresent() ? ", pid " + pid.getAsLong() : "") + ")";
    }

    /** A client across its connections. The verified identity is part of it, so that nobody can take over another's id. */
    public record Key(String who, UUID id) {}
}
