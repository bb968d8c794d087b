package dev.sluice.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Headers;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Rule;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Agents with certificates bridge into a master with rules. */
class BridgeRulesTest implements OverTls {
    private static final Rule OWN_RETURNS = Rule.publish("cert:*", "job/*/ret/{name}");
    private static final Rule BRIDGE_UP = Rule.bridge("cert:*", "up");
    private static final BridgeOptions UP = BridgeOptions.of("up", "*");

    @Test
    void onlyABridgeRuleAllowsAName(Rig rig) {
        hubWith(rig, OWN_RETURNS, Rule.bridge("cert:*", "{name}"));
        Bus own = ownBus(rig);

        Bridge other = own.bridgeTo(agent(rig, "web1"), BridgeOptions.of("web2", "*"));
        Bridge mine = own.bridgeTo(agent(rig, "web1"), BridgeOptions.of("web1", "*"));

        assertThat(Expect.failure(Reason.DENIED, () -> Await.result(other.whenLive())))
                .hasMessageContaining("\"cert:web1\" to run the bridge \"web2\"");
        Await.result(mine.whenLive());
    }

    @Test
    void anEventUnderAnothersTagIsLostWithoutAGapAndTheSenderIsTheBridge(Rig rig) {
        hubWith(rig, OWN_RETURNS, BRIDGE_UP);
        Inbox all = agent(rig, "master").inbox("*");
        Bus own = ownBus(rig);
        publish(own, "job/1/ret/web2", "job/1/ret/web1");

        Bridge bridge = own.bridgeTo(agent(rig, "web1"), UP);

        Event event = Await.event(all);
        assertThat(event.tag()).isEqualTo("job/1/ret/web1");
        assertThat(event.sender().identity()).isEqualTo("web1");
        assertThat(event.headers()).containsEntry(Headers.ORIGIN, "cert:client");
        Await.until("the bridge has counted", () -> bridge.lost() == 1 && bridge.forwarded() == 1);
    }

    @Test
    void oneNameUnderTwoIdentitiesIsTwoBridges(Rig rig) {
        hubWith(rig, OWN_RETURNS, BRIDGE_UP);
        Inbox all = agent(rig, "master").inbox("*");
        Bus first = ownBus(rig);
        Bus second = ownBus(rig);
        Bridge bridge = first.bridgeTo(agent(rig, "web1"), UP);
        publish(first, "job/1/ret/web1");
        assertThat(Await.event(all).tag()).isEqualTo("job/1/ret/web1");

        second.bridgeTo(agent(rig, "web2"), UP);
        publish(second, "job/1/ret/web2");
        assertThat(Await.event(all).tag()).isEqualTo("job/1/ret/web2");
        publish(first, "job/2/ret/web1");

        assertThat(Await.event(all).tag()).isEqualTo("job/2/ret/web1");
        assertThat(bridge.whenEnded()).isNotDone();
    }

    @Test
    void aGapReachesOnlyThoseWhoMayReadAndListenToWhatTheBridgeMayPublish(Rig rig) {
        hubWith(rig, OWN_RETURNS, BRIDGE_UP, Rule.subscribe("cert:web2", "job/*/ret/web2"));
        Bus master = agent(rig, "master");
        Inbox listening = master.inbox("job/*/ret/*");
        List<Inbox> others =
                List.of(master.inbox("job/*/ret/web2"), agent(rig, "web2").inbox("*"));
        Bus own = ownBus(rig);
        Bridge first = own.bridgeTo(agent(rig, "web1"), UP);
        publish(own, "job/1/ret/web1");
        Await.event(listening);
        first.close();

        // The name now stands for another hub, whose answer to the old cursor is a gap.
        ownBus(rig).bridgeTo(agent(rig, "web1"), UP);

        assertThat(listening.poll(Await.PATIENCE)).isInstanceOf(Gap.class);
        publish(master, "job/2/ret/web2");
        others.forEach(inbox -> assertThat(Await.event(inbox).tag()).isEqualTo("job/2/ret/web2"));
    }

    @Test
    void aBridgeThatLosesItsRuleWaitsAndLosesNothing(Rig rig) {
        Hub hub = hubWith(rig, OWN_RETURNS, BRIDGE_UP);
        Inbox all = agent(rig, "master").inbox("*");
        Bus own = ownBus(rig);
        Bus link = agent(rig, "web1");
        Bridge bridge = own.bridgeTo(link, UP);
        Await.result(bridge.whenLive());

        hub.replaceRules(withRules(Options.defaults(), OWN_RETURNS).rules());
        publish(own, "job/1/ret/web1");
        assertThat(all.poll(Duration.ofMillis(200))).isNull();
        hub.replaceRules(withRules(Options.defaults(), OWN_RETURNS, BRIDGE_UP).rules());

        assertThat(Await.event(all).tag()).isEqualTo("job/1/ret/web1");
        assertThat(bridge.lost()).isZero();
    }

    private static Bus ownBus(Rig rig) {
        String address = rig.freshAddress();
        rig.bind(address, rig.hubOptions());
        return rig.connect(address, rig.clientOptions());
    }

    private static void publish(Bus bus, String... tags) {
        for (String tag : tags) {
            bus.publish(tag, Payloads.numbered(0));
        }
        bus.flush();
    }
}
