package dev.sluice.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.SluiceException;
import dev.sluice.StateListener.State;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Proxy;
import dev.sluice.contract.socket.SocketTransport;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What can go wrong on a network but not on a Unix socket. */
interface NetworkCases extends SocketTransport {
    @Test
    default void bothSidesNoticeAPeerThatVanishesWithoutAFinAndLoseNothing(Rig rig) throws IOException {
        Hub hub = rig.hub("peerTimeout=500ms");
        var proxy = new Proxy(rig, this);
        var cut = new CompletableFuture<SluiceException>();
        Bus bus = rig.connect(
                proxy.address(), rig.clientOptions("peerTimeout=500ms").withListener((state, cause) -> {
                    if (state == State.DISCONNECTED) {
                        cut.complete(cause);
                    }
                }));
        var recorder = new Recorder();
        bus.subscribe("*", recorder);
        bus.publish("before", Payloads.numbered(0));
        bus.flush();

        proxy.freeze();
        bus.publish("during", Payloads.numbered(1));
        assertThat(Await.result(cut)).hasMessageContaining("peerTimeout");
        Await.until("the hub gives up on both connections", () -> hub.status().clients().stream()
                .allMatch(client -> client.connections().isEmpty()));
        assertThat(hub.status().disconnects()).anyMatch(gone -> gone.reason().contains("peerTimeout"));

        proxy.thaw();
        bus.publish("after", Payloads.numbered(2));
        bus.flush();
        Expect.inOrder(recorder.awaitEvents(3), 3);
    }

    /** A TCP socket that is closed with unread input discards what it has not sent yet. */
    @Test
    default void aClosingHubLosesNothingThatIsStillInItsSendBuffer(Rig rig) {
        Hub hub = rig.hub("sndbuf=4MiB", "closeTimeout=30s");
        var recorder = new Recorder();
        // The subscriber's progress reports are the hub's unread input, and its small buffer keeps the events waiting.
        rig.bus("rcvbuf=16KiB").subscribe("*", recorder);
        Bus publisher = rig.bus();
        for (int i = 0; i < 40; i++) {
            publisher.publish("result", Payloads.sized(i, 100_000));
        }
        publisher.close();
        hub.close();

        Expect.inOrder(recorder.awaitEvents(40), 40);
    }
}
