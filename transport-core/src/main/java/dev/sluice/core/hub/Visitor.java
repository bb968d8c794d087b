package dev.sluice.core.hub;

import dev.sluice.Rule;
import dev.sluice.Sender;
import dev.sluice.Status;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Peer;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.Greetings;
import dev.sluice.syntax.Text;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;

/** A client on one connection, once it has said hello and been identified. */
record Visitor(
        Key key, Sender sender, OptionalLong pid, Greetings.Hello hello, Status.Connection connection, Access access) {

    static Visitor of(Greetings.Hello hello, Peer claimed, Link link, List<Rule> rules) {
        boolean fits = claimed.identity().getBytes(StandardCharsets.UTF_8).length <= Envelope.MAX_IDENTITY;
        Peer peer = fits ? claimed : Peer.UNVERIFIED;
        var sender = new Sender(peer.proof(), peer.identity(), hello.name());
        return new Visitor(
                new Key(Access.who(sender), hello.client()),
                sender,
                peer.pid(),
                hello,
                new Status.Connection(hello.role().toString(), link.describe(), link.socket(), hello.socket()),
                new Access(rules, sender));
    }

    /** Who it is, for people. */
    String label() {
        return Text.quote(sender.claimedName()) + " (" + Text.escape(key.who())
                + (pid.isPresent() ? ", pid " + pid.getAsLong() : "") + ")";
    }

    /** A client across its connections. The identity is part of it, so that nobody can take over another's id. */
    record Key(String who, UUID id) {}
}
