package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Rule;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.LogTap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** A client that meets another hub than it knew, or none. */
class ReconnectTest implements UnixUnderTest {
    private static final SubscribeOptions PATIENT = SubscribeOptions.of("cmd/*").retryWhenRefused();

    @Test
    void aSubscriptionThatARestartedHubRefusesComesBackWhenTheRuleDoes(Rig rig) {
        var log = new LogTap(rig);
        Hub first = hubThatAllows(rig, "cmd/*");
        Bus bus = rig.bus();
        var patient = new Recorder();
        bus.subscribe(PATIENT, patient);
        Inbox impatient = bus.inbox("cmd/*");

        first.close();
        Hub mistaken = hubThatAllows(rig, "typo/*");
        Expect.failure(Reason.DENIED, () -> Await.event(impatient));
        Await.until("the refusal is logged", () -> !log.entries("keeps asking").isEmpty());
        mistaken.replaceRules(List.of(Rule.publish("*", "*"), Rule.subscribe("*", "cmd/*")));
        rig.bus().publish("cmd/1", Payloads.numbered(0));

        Await.until("the event arrives", () -> !patient.events().isEmpty());
        assertThat(patient.gaps()).map(Gap::cause).containsExactly(Gap.Cause.HUB_RESTARTED);
        assertThat(log.entries("keeps asking")).hasSize(1);
    }

    @Test
    void aChangedReasonForRefusingASubscriptionIsLoggedAgain(Rig rig) {
        var log = new LogTap(rig);
        Hub first = rig.hub();
        Bus bus = rig.bus();
        bus.inbox("other/*");
        bus.inbox(PATIENT);

        first.close();
        Hub small = rig.hub("maxSubscriptions=1");
        Await.until("the refusal is logged", () -> !log.entries("keeps asking").isEmpty());
        small.close();
        hubThatAllows(rig, "other/*");

        Await.until("the next is logged", () -> log.entries("keeps asking").size() == 2);
        assertThat(log.entries("maxSubscriptions")).hasSize(1);
    }

    @Test
    void aFirstSubscribeThatIsRefusedFailsEvenIfItWouldRetryLater(Rig rig) {
        hubThatAllows(rig, "other/*");

        Expect.failure(Reason.DENIED, () -> rig.bus().inbox(PATIENT));
    }

    @Test
    void aClientIsNotConnectedUntilBothItsConnectionsEndAtOneHub(Rig rig) throws IOException {
        rig.hub();
        String other = rig.freshAddress();
        rig.bind(other, rig.hubOptions());
        Path front = rig.directory();
        link(front, "pull.sock", other);
        link(front, "pub.sock", rig.address());
        List<State> states = new CopyOnWriteArrayList<>();
        var split = new CompletableFuture<SluiceException>();
        Bus bus = rig.connect("unix:" + front, rig.clientOptions("lazy=true").withListener((state, cause) -> {
            states.add(state);
            split.complete(cause);
        }));
        assertThat(Await.result(split)).hasMessageContaining("different hubs");

        link(front, "pull.sock", rig.address());

        Await.until("it is connected", () -> states.contains(State.CONNECTED));
        Inbox inbox = bus.inbox("a");
        bus.publish("a", Payloads.numbered(0));
        assertThat(Await.event(inbox).tag()).isEqualTo("a");
    }

    @Test
    void onlyAConnectThatFailsAdvisesALazyOne(Rig rig) {
        var why = new CompletableFuture<SluiceException>();

        rig.connect(rig.address(), rig.clientOptions("lazy=true").withListener((state, cause) -> why.complete(cause)));

        assertThat(Await.result(why)).hasMessageContaining("no hub is running").hasMessageNotContaining("lazy");
        assertThat(Expect.failure(Reason.UNREACHABLE, rig::bus)).hasMessageContaining("lazy=true");
    }

    private static Hub hubThatAllows(Rig rig, String pattern) {
        return rig.bind(
                rig.address(),
                rig.hubOptions().withRule(Rule.publish("*", "*")).withRule(Rule.subscribe("*", pattern)));
    }

    private static void link(Path front, String name, String address) throws IOException {
        Files.deleteIfExists(front.resolve(name));
        Files.createSymbolicLink(
                front.resolve(name), UnixUnderTest.directoryOf(address).resolve(name));
    }
}
