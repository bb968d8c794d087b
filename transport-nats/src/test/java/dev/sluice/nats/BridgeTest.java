package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.GroupFixtures;
import dev.sluice.contract.Recorder;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** What a bridge into NATS promises beyond its contract. */
class BridgeTest extends WithServer {
    private static final BridgeOptions ALL = BridgeOptions.of("web01", "*");
    private static final Gap ONE_EVENT = new Gap(Gap.Cause.BRIDGED, OptionalLong.of(1));

    @Test
    void aBridgeThatCouldNotSaveItsCursorIsFollowedWithoutARepeat() throws Exception {
        server.start("");
        Bus agent = agent();
        var received = new Recorder();
        rig.bus().subscribe("*", received);
        Bridge first = agent.bridgeTo(rig.bus(), ALL);
        publish(agent, "job/1", 0, 5, 40);
        Await.until("the cursor is saved", () -> first.forwarded() == 5);
        String subject = "_SLUICE.sluice.state.bridge.web01";
        byte[] earlier = admin().getLastMessage("_SLUICE_sluice", subject).getData();
        publish(agent, "job/1", 5, 20, 40);
        Await.until("the cursor is saved again", () -> first.forwarded() == 20);
        first.close();

        plainClient().jetStream().publish(subject, earlier);
        agent.bridgeTo(rig.bus(), ALL);
        publish(agent, "job/1", 20, 21, 40);

        Expect.inOrder(received.awaitEvents(21), 21);
    }

    @Test
    void aBridgeGoesOnAcrossAKillOfTheServer() {
        server.start("");
        Bus agent = agent();
        var received = new Recorder();
        rig.bus().subscribe("job/*", received);
        publish(agent, "job/1", 0, 1000, 40);

        agent.bridgeTo(rig.bus(), ALL);
        received.awaitEvents(100);
        server.close();
        server.start("");

        Expect.inOrder(received.awaitEvents(1000), 1000);
    }

    @Test
    void aGapReachesSubscriptionsAndGroupsWhoseFilterHidesItsMark() {
        server.start("max_payload: 64KB");
        Bus agent = agent();
        Bus master = rig.bus();
        Inbox live = master.inbox("job/42/*");
        Inbox other = master.inbox("job/7/*");

        agent.bridgeTo(rig.bus(), ALL);
        publish(agent, "job/42/ret", 0, 1, 40);
        publish(agent, "job/42/ret", 1, 2, 100_000);
        publish(agent, "job/42/ret", 2, 3, 40);
        publish(agent, "job/7/ret", 3, 4, 40);

        SubscribeOptions all = SubscribeOptions.of("job/42/ret").fromStart();
        for (Inbox inbox : List.of(live, master.inbox(all))) {
            assertThat(nextNumber(inbox)).isZero();
            assertThat(next(inbox)).isEqualTo(ONE_EVENT);
            assertThat(nextNumber(inbox)).isEqualTo(2);
        }
        assertThat(nextNumber(other)).isEqualTo(3);
        var member = new Recorder();
        master.join(GroupFixtures.WORKERS, all, member);
        Await.until("the group has the gap", () -> member.gaps().equals(List.of(ONE_EVENT)));
    }

    @Test
    void aDeniedEventIsLostAloneAndADeniedNameIsRefused() {
        server.start(permissions("publish: {deny: [\"sluice.secret\", \"_SLUICE.sluice.state.bridge.web02\"]}"));
        Bus agent = agent();
        Inbox inbox = rig.bus().inbox("*");
        publish(agent, "secret", 0, 1, 40);
        publish(agent, "open", 1, 2, 40);

        Bridge bridge = agent.bridgeTo(rig.bus(), ALL);
        Bridge denied = agent.bridgeTo(rig.bus(), BridgeOptions.of("web02", "*"));

        assertThat(nextNumber(inbox)).isEqualTo(1);
        Await.until("the bridge has counted the loss", () -> bridge.lost() == 1);
        assertThat(Expect.failure(Reason.DENIED, () -> Await.result(denied.whenLive())))
                .hasMessageContainingAll("web02", "permissions");
    }

    private Bus agent() {
        String address = "unix:" + rig.directory().resolve("bus");
        Hub hub = Hub.bind(address);
        rig.closeLater(hub);
        return rig.closeLater(Bus.connect(address));
    }
}
