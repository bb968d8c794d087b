package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.contract.Payloads.numbered;
import static dev.sluice.tcp.Authority.FLEET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Rule;
import dev.sluice.Sender;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest implements OverTls {
    private static final Rule OWN_RETURNS = Rule.publish("cert:*", "ret/{name}");
    private static final Rule OWN_JOBS = Rule.subscribe("cert:*", "run/{name}/*");

    @Test
    void aDeniedPublishFailsAloneAndReachesNobody(Rig rig) {
        hubWith(rig, OWN_RETURNS);
        Inbox all = agent(rig, "master").inbox("*");
        Bus web1 = agent(rig, "web1");

        web1.publish("ret/web1", numbered(0));
        web1.publish("ret/web2", numbered(-1));
        web1.publish("ret/web2", Payloads.sized(-2, 300_000));
        web1.publish("ret/web1", numbered(1));

        assertThat(Expect.failure(DENIED, web1::flush)).hasMessageContainingAll("denied", "ret/web2");
        Expect.inOrder(List.of(Await.event(all), Await.event(all)), 2);
        web1.flush();
    }

    @Test
    void aDenialSurvivesACutThatSwallowsIt(Rig rig) throws IOException {
        hubWith(rig, OWN_RETURNS);
        Inbox all = agent(rig, "master").inbox("*");
        var proxy = new Proxy(rig, this);
        Bus web1 = rig.connect(proxy.address(), patient(FLEET.member("web1")));
        accepted(web1, "ret/web1");

        proxy.freezeDownward();
        Future<Void> denied = web1.publishWithReceipt("ret/web2", numbered(1));
        Future<Void> allowed = web1.publishWithReceipt("ret/web1", numbered(2));
        assertThat(tags(all, 2)).containsOnly("ret/web1");
        assertThat(denied).isNotDone();
        proxy.cut();
        proxy.thaw();

        assertThat(Expect.failure(DENIED, () -> Await.result(denied))).hasMessageContaining("denied");
        Await.result(allowed);
        web1.publish("ret/web1", numbered(3));
        web1.flush();
        assertThat(Payloads.numberOf(Await.event(all))).isEqualTo(3);
    }

    @Test
    void aClaimedNameEarnsNothing(Rig rig) {
        hubWith(rig, OWN_RETURNS);
        Bus pretender = rig.connect(rig.address(), patient(FLEET.member("web1").with("name", "master")));
        deniedTo(pretender, "ret/master");
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "web?", "web[12]", "[!x]eb1", "{name}", "$0\\"})
    void aNameIsLiteralTextInARule(String name, Rig rig) {
        hubWith(rig, OWN_RETURNS, OWN_JOBS);
        Bus odd = agent(rig, name);
        Inbox jobs = odd.inbox("*");

        deniedTo(odd, "ret/web1");
        accepted(odd, "ret/" + name);
        accepted(agent(rig, "master"), "run/web1/1", "run/" + name + "/2");
        assertThat(tags(jobs, 1)).containsExactly("run/" + name + "/2");
    }

    @Test
    void aRuleCoversOnlyThoseItNames(Rig rig) {
        hubWith(rig, Rule.publish("cert:web*", "web/*"), Rule.publish("user:*", "local/*"), Rule.publish("*", "all"));
        Bus db1 = agent(rig, "db1");

        accepted(agent(rig, "web1"), "web/up");
        accepted(db1, "all");
        deniedTo(db1, "web/up");
        deniedTo(db1, "local/up");
    }

    @Test
    void aWideSubscriptionShowsOnlyWhatIsAllowedLiveAndInReplay(Rig rig) {
        hubWith(rig, OWN_JOBS);
        Bus web1 = agent(rig, "web1");
        Inbox live = web1.inbox("*");
        String start = live.cursor();

        accepted(agent(rig, "master"), "secret", "run/web1/1", "run/web2/1", "run/web10/1", "run/web1/2");

        SubscribeOptions all = SubscribeOptions.of("*");
        for (Inbox inbox : List.of(live, web1.inbox(all.fromStart()), web1.inbox(all.after(start)))) {
            assertThat(tags(inbox, 2)).containsExactly("run/web1/1", "run/web1/2");
        }
    }

    @Test
    void aClientWithNoRuleForAnActionIsDeniedItAndKeepsTheOthers(Rig rig) {
        hubWith(rig, OWN_RETURNS, Rule.status("cert:monitor"));
        Bus web1 = agent(rig, "web1");

        assertThat(Expect.failure(DENIED, () -> web1.inbox("*"))).hasMessageContaining("denied");
        assertThat(Expect.failure(DENIED, web1::status)).hasMessageContaining("denied");
        accepted(web1, "ret/web1");
        assertThat(agent(rig, "monitor").status().traffic().events()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "tls"})
    void anUnverifiedClientMatchesNoRule(String scheme, Rig rig) {
        boolean tls = scheme.equals("tls");
        Options base = tls ? hubOptions().with("clientAuth", "none") : Options.defaults();
        Hub hub = rig.bind(
                scheme + "://127.0.0.1:0",
                withRules(base, Rule.publish("*", "*"), Rule.subscribe("*", "*"), Rule.status("*")));
        Options client = tls ? FLEET.member("master") : Options.defaults();
        Bus bus = rig.connect(hub.addresses().get(0), patient(client).with("name", "master"));

        deniedTo(bus, "a");
        Expect.failure(DENIED, () -> bus.inbox("*"));
        Expect.failure(DENIED, bus::status);
    }

    @Test
    void oneHubServesUnixAndTlsAndKeepsUsersAndCertificatesApart(Rig rig) {
        String user = System.getProperty("user.name");
        String unix = "unix:" + rig.directory();
        Options options = withRules(
                rig.hubOptions(), Rule.publish("user:" + user, "run/*"), Rule.subscribe("*", "*"), OWN_RETURNS);
        rig.closeLater(Hub.bind(List.of(unix, rig.address()), options));
        Bus local = rig.connect(unix, patient(Options.defaults()));
        Bus remote = agent(rig, user);
        Inbox jobs = remote.inbox("run/*");
        Inbox returns = local.inbox("ret/*");

        deniedTo(remote, "run/1");
        deniedTo(local, "ret/" + user);
        accepted(local, "run/1");
        accepted(remote, "ret/" + user);

        assertThat(Await.event(jobs).sender())
                .returns(Sender.Proof.OS_USER, Sender::proof)
                .returns(user, Sender::identity);
        assertThat(Await.event(returns).sender())
                .returns(Sender.Proof.CERTIFICATE, Sender::proof)
                .returns(user, Sender::identity);
    }

    private static void accepted(Bus bus, String... tags) {
        Stream.of(tags).forEach(tag -> bus.publish(tag, numbered(0)));
        bus.flush();
    }

    private static void deniedTo(Bus bus, String tag) {
        assertThat(Expect.failure(DENIED, () -> Await.result(bus.publishWithReceipt(tag, numbered(0)))))
                .hasMessageContaining("denied");
    }

    private static List<String> tags(Inbox inbox, int count) {
        return Stream.generate(() -> Await.event(inbox).tag()).limit(count).toList();
    }
}
