package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.contract.Await.PATIENCE;
import static dev.sluice.contract.Payloads.numbered;
import static dev.sluice.tcp.Authority.FLEET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Gather;
import dev.sluice.Rule;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.PresenceRecorder;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Proxy;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Presence over a network, where agents have certificates and links fail. */
class TlsPresenceTest implements OverTls {
    @Test
    void anAgentIsKnownByItsCertificateWhateverItClaims(Rig rig) {
        hubWith(rig, Rule.status("cert:master"));
        var watch = new PresenceRecorder();
        agent(rig, "master").watchPresence(watch);

        rig.connect(rig.address(), patient(FLEET.member("web1")).with("name", "web2"))
                .close();

        assertThat(List.of(watch.next(), watch.next(), watch.next()))
                .containsExactly("snapshot master", "join web1", "GOODBYE web1");
    }

    @Test
    void presenceNeedsTheRightToReadTheStatus(Rig rig) {
        hubWith(rig);
        Bus master = agent(rig, "master");

        assertThat(Expect.failure(DENIED, master::present)).hasMessageContaining("read the status");
        Expect.failure(DENIED, () -> Gather.present("ret/{name}", "*").run(master, "run", numbered(0), PATIENCE));
    }

    @Test
    void aWatchThatWasCutOffLearnsFromANewSnapshotWhatItMissed(Rig rig) throws IOException {
        rig.hub();
        var proxy = new Proxy(rig, this);
        Bus web1 = agent(rig, "web1");
        var watch = new PresenceRecorder();
        rig.connect(proxy.address(), patient(FLEET.member("master"))).watchPresence(watch);
        assertThat(watch.next()).isEqualTo("snapshot web1 master");

        proxy.freeze();
        web1.close();
        Bus web2 = agent(rig, "web2");
        Await.until("web1 has left", () -> web2.present().size() == 2);
        proxy.cut();
        proxy.thaw();

        assertThat(watch.next().split(" ")).containsExactlyInAnyOrder("snapshot", "master", "web2");
    }
}
