package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Proxy;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The kernel tells when a local peer is gone, so one that is merely suspended keeps its connections. */
class SilenceTest implements UnixUnderTest {
    @Test
    void silenceForManyPeerTimeoutsClosesNothing(Rig rig) throws IOException {
        Hub hub = rig.hub("peerTimeout=40ms");
        var proxy = new Proxy(rig, this);
        Bus bus = proxy.bus("peerTimeout=40ms");
        Inbox inbox = bus.inbox("a");

        proxy.freeze();
        bus.publish("a", Payloads.numbered(7));
        assertThat(inbox.poll(Duration.ofMillis(300))).isNull();
        proxy.thaw();

        assertThat(Await.event(inbox).payload()).isEqualTo(Payloads.numbered(7));
        assertThat(hub.status().disconnects()).isEmpty();
        bus.flush();
    }
}
