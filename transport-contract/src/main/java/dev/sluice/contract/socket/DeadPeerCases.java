package dev.sluice.contract.socket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Publishers that die while the hub is not reading from them cost nobody a connection. */
interface DeadPeerCases extends SocketTransport {
    @Test
    default void publishersThatLeaveDuringAPauseGiveTheirConnectionsBack(Rig rig) throws IOException {
        Hub hub = rig.hub("logSize=256KiB", "maxConnections=12");
        Bus holder = rig.bus("hold=1h", "closeTimeout=20ms");
        holder.inbox("held");
        Await.until("the hub pauses", () -> {
            holder.tryPublish("held", Payloads.sized(0, 20_000));
            return hub.status().traffic().paused();
        });

        for (int publisher = 0; publisher < 10; publisher++) {
            try (var peer = new RawPeer(rig, this, Role.PULL)) {
                peer.greet().send(Frames.publish("job", 30_000, new byte[30_000]));
            }
        }

        Await.until("only the holder is left", () -> hub.status().clients().size() == 1);
        Bus light = rig.bus();
        light.publish("job", Payloads.numbered(0));
        light.flush();
        assertThat(hub.status().traffic().paused()).isTrue();
    }
}
