package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.contract.Payloads.numbered;
import static dev.sluice.tcp.Authority.FLEET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Rule;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Proxy;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A running hub's rules are replaced. The master may always do anything, and {@code web1} is the client under test. */
class ReplaceRulesTest implements OverTls {
    @Test
    void newRulesAllowAndDenyPublishingOnALiveConnection(Rig rig) {
        Hub hub = hub(rig, Rule.publish("cert:web1", "a"));
        Bus web1 = agent(rig, "web1");
        publish(web1, "a");

        hub.replaceRules(rules(Rule.publish("cert:web1", "b")));

        publish(web1, "b");
        Expect.failure(DENIED, () -> publish(web1, "a"));
    }

    @Test
    void aSubscriptionFollowsTheRulesWithNoGapAndStaysWhileItMaySeeNothing(Rig rig) {
        Hub hub = hub(rig, Rule.subscribe("cert:web1", "a/*"));
        Bus master = agent(rig, "master");
        Inbox inbox = agent(rig, "web1").inbox("*");
        publish(master, "a/1", "b/1");
        assertThat(Await.event(inbox).tag()).isEqualTo("a/1");

        hub.replaceRules(rules());
        publish(master, "a/2", "b/2");
        hub.status();
        hub.replaceRules(rules(Rule.subscribe("cert:web1", "b/*")));
        publish(master, "a/3", "b/3");

        assertThat(Await.event(inbox).tag()).isEqualTo("b/3");
    }

    @Test
    void eventsThatWaitInTheLogMeetTheNewRules(Rig rig) {
        Hub hub = hub(rig, Rule.subscribe("cert:web1", "old/*"));
        Inbox inbox = rig.connect(rig.address(), patient(FLEET.member("web1")).with("window", 1))
                .inbox("*");
        publish(agent(rig, "master"), "old/1", "old/2", "new/3", "old/4", "new/5");
        hub.status();

        hub.replaceRules(rules(Rule.subscribe("cert:web1", "new/*")));

        assertThat(Stream.generate(() -> Await.event(inbox).tag()).limit(3)).containsExactly("old/1", "new/3", "new/5");
    }

    @Test
    void aDeniedPatternCostsTheOthersNothingAndWorksOnceItIsAllowed(Rig rig) {
        Hub hub = hub(rig, Rule.subscribe("cert:web1", "own"));
        Bus master = agent(rig, "master");
        Bus web1 = agent(rig, "web1");
        Expect.failure(DENIED, () -> web1.inbox(SubscribeOptions.of("all", "more")));
        Inbox inbox = web1.inbox(SubscribeOptions.of("all", "own"));
        publish(master, "all", "own");
        assertThat(Await.event(inbox).tag()).isEqualTo("own");

        hub.replaceRules(rules(Rule.subscribe("cert:web1", "*")));
        publish(master, "all");

        assertThat(Await.event(inbox).tag()).isEqualTo("all");
    }

    @Test
    void anEventThatIsSentAgainGetsItsFirstOutcome(Rig rig) throws IOException {
        Hub hub = hub(rig, Rule.publish("cert:web1", "a"));
        Inbox all = agent(rig, "master").inbox("*");
        var proxy = new Proxy(rig, this);
        Bus web1 = rig.connect(proxy.address(), patient(FLEET.member("web1")));
        publish(web1, "a");
        proxy.freezeDownward();
        Future<Void> denied = web1.publishWithReceipt("b", numbered(1));
        Future<Void> allowed = web1.publishWithReceipt("a", numbered(2));
        Await.until("the hub has both", () -> hub.status().traffic().events() == 2);

        hub.replaceRules(rules(Rule.publish("cert:web1", "b")));
        proxy.cut();
        proxy.thaw();

        Expect.failure(DENIED, () -> Await.result(denied));
        Await.result(allowed);
        publish(web1, "b");
        assertThat(Stream.generate(() -> Payloads.numberOf(Await.event(all))).limit(3))
                .containsExactly(0L, 2L, 0L);
    }

    @Test
    void theStatusFollowsTheRules(Rig rig) {
        Hub hub = hub(rig, Rule.status("cert:web1"));
        Bus web1 = agent(rig, "web1");
        web1.status();

        hub.replaceRules(rules());

        Expect.failure(DENIED, web1::status);
    }

    @Test
    void anOpenHubCanBeClosedButNoHubCanBeOpened(Rig rig) {
        Hub hub = rig.hub();
        Bus web1 = agent(rig, "web1");
        publish(web1, "a");

        hub.replaceRules(rules());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> hub.replaceRules(List.of()))
                .withMessageContaining("empty");

        Expect.failure(DENIED, () -> publish(web1, "a"));
    }

    private static Hub hub(Rig rig, Rule forWeb1) {
        return rig.bind(rig.address(), rig.hubOptions().withRules(rules(forWeb1)));
    }

    private static List<Rule> rules(Rule... forWeb1) {
        return Stream.concat(
                        Stream.of(Rule.publish("cert:master", "*"), Rule.subscribe("cert:master", "*")),
                        Stream.of(forWeb1))
                .toList();
    }

    private static void publish(Bus bus, String... tags) {
        Stream.of(tags).forEach(tag -> bus.publish(tag, numbered(0)));
        bus.flush();
    }
}
