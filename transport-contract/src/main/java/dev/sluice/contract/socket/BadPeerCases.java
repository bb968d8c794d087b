package dev.sluice.contract.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Inbox;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A peer that breaks the protocol or a limit is closed with a named reason, and others notice nothing. */
interface BadPeerCases extends SocketTransport {
    /** No timer can be what closes a peer here. */
    String PATIENT = "connectTimeout=1h";

    @ParameterizedTest
    @EnumSource
    default void garbageAWrongVersionAndAHugeFrameEachCloseThatPeerAtOnce(Role role, Rig rig) throws IOException {
        rig.hub(PATIENT);
        var bystander = new Bystander(rig);

        RawPeer http = new RawPeer(rig, this, role).send("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));
        assertClosed(http, Frames.REASON_PROTOCOL, bystander, "does not speak");

        RawPeer fromTheFuture = new RawPeer(rig, this, role).send(Frames.hello(role, 99));
        assertClosed(fromTheFuture, Frames.REASON_PROTOCOL, bystander, "version 99", "version 1");

        RawPeer unknownType = new RawPeer(rig, this, role).greet().send(Frames.header(1, 0x7f));
        assertClosed(unknownType, Frames.REASON_PROTOCOL, bystander, "type 127");

        RawPeer huge = new RawPeer(rig, this, role).greet().send(Frames.header(Integer.MIN_VALUE, Frames.PUBLISH));
        assertClosed(huge, Frames.REASON_PROTOCOL, bystander, "2147483648", "65536");
    }

    @Test
    default void anEventThatClaimsTwoGibibytesOrHasABadTagClosesThatPeerAtOnce(Rig rig) throws IOException {
        rig.hub(PATIENT);
        var bystander = new Bystander(rig);

        RawPeer huge =
                new RawPeer(rig, this, Role.PULL).greet().send(Frames.publish("a", Integer.MIN_VALUE, new byte[9]));
        assertClosed(huge, Frames.REASON_PROTOCOL, bystander, "2147483648", "maxEventSize");

        RawPeer newline =
                new RawPeer(rig, this, Role.PULL).greet().send(Frames.publish("a\nb", 1, new byte[] {(byte) 0x80}));
        assertClosed(newline, Frames.REASON_PROTOCOL, bystander, "tag", "control");
    }

    @Test
    default void aHandshakeOrAChunkedEventThatNeverFinishesIsGivenUp(Rig rig) throws Exception {
        rig.hub("connectTimeout=" + (rawTls().isPresent() ? "2s" : "250ms"));
        var bystander = new Bystander(rig);

        // Beneath any TLS, whose handshake must have a deadline too.
        SocketChannel silent = rig.closeLater(SocketChannel.open(endpoint(rig.address(), Role.PULL)));
        RawPeer halfHello =
                inTime(rig, () -> new RawPeer(rig, this, Role.PUB).send(Arrays.copyOf(Frames.hello(Role.PUB, 1), 20)));
        RawPeer halfEvent = inTime(rig, () -> new RawPeer(rig, this, Role.PULL).greet());
        halfEvent.send(Frames.publish("half", 500_000, new byte[30_000]));
        bystander.assertUndisturbed();

        assertClosed(halfHello, Frames.REASON_TIMEOUT, bystander, "handshake", "connectTimeout");
        assertClosed(halfEvent, Frames.REASON_TIMEOUT, bystander, "chunked event");
        Await.result(rig.call(() -> Channels.newInputStream(silent).readAllBytes()));
    }

    /** On a busy machine the hub's short deadline may strike before a peer has got as far as the case needs. */
    private static RawPeer inTime(Rig rig, Callable<RawPeer> start) {
        return Await.result(rig.call(() -> {
            while (true) {
                try {
                    return start.call();
                } catch (IOException tooSlow) {
                    if (Thread.currentThread().isInterrupted()) {
                        throw tooSlow;
                    }
                }
            }
        }));
    }

    @Test
    default void oneConnectionTooManyIsTurnedAwayUntilAnotherLeaves(Rig rig) throws IOException {
        rig.hub(PATIENT, "maxConnections=4");
        var bystander = new Bystander(rig);
        RawPeer third = new RawPeer(rig, this, Role.PULL).greet();
        RawPeer fourth = new RawPeer(rig, this, Role.PUB).greet();

        assertClosed(new RawPeer(rig, this, Role.PULL), Frames.REASON_LIMIT, bystander, "is 4", "maxConnections");
        assertThat(Expect.failure(Reason.LIMIT, rig::bus)).hasMessageContaining("maxConnections");

        third.close();
        fourth.close();
        new Bystander(rig).assertUndisturbed();
    }

    @Test
    default void oneSubscriptionTooManyClosesARawPeerAndIsRefusedToARealClient(Rig rig) throws IOException {
        rig.hub(PATIENT, "maxSubscriptions=3");
        var bystander = new Bystander(rig);
        RawPeer greedy = new RawPeer(rig, this, Role.PUB).greet();
        for (int id = 1; id <= 4; id++) {
            greedy.send(Frames.subscribe(id, "a"));
        }
        assertClosed(greedy, Frames.REASON_LIMIT, bystander, "3", "maxSubscriptions");

        Bus bus = rig.bus();
        Inbox kept = bus.inbox("bystander");
        bus.inbox("b");
        Inbox given = bus.inbox("c");
        assertThat(Expect.failure(Reason.LIMIT, () -> bus.inbox("d"))).hasMessageContainingAll("3", "maxSubscriptions");
        given.close();
        bus.inbox("d");
        bystander.assertUndisturbed();
        assertThat(Await.event(kept).tag()).isEqualTo("bystander");
    }

    private static void assertClosed(RawPeer peer, int reason, Bystander bystander, String... words) {
        String goodbye = peer.expectBye(reason);
        assertThat(goodbye).contains(words);
        bystander.assertUndisturbedBy(goodbye);
    }
}
