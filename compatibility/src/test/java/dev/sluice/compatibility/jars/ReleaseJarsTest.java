package dev.sluice.compatibility.jars;

import static dev.sluice.compatibility.jars.Version.RELEASE;
import static dev.sluice.compatibility.jars.Version.TODAY;
import static dev.sluice.contract.GroupFixtures.JOBS;
import static dev.sluice.contract.GroupFixtures.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import dev.sluice.compatibility.api.ApiRecorder;
import dev.sluice.compatibility.wire.WireRecorder;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.GroupFixtures;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.PresenceRecorder;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import dev.sluice.contract.socket.Proxy;
import dev.sluice.contract.socket.Role;
import dev.sluice.contract.socket.SocketTransport;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIfSystemProperty(named = Version.PROPERTY, matches = ".+", disabledReason = "compatibility/run runs it")
class ReleaseJarsTest implements SocketTransport {
    private static final int ROUNDS = 12;

    @Override
    public String freshAddress(Path directory) {
        return "unix:" + directory;
    }

    @Override
    public SocketAddress endpoint(String address, Role role) {
        return UnixDomainSocketAddress.of(
                Path.of(address.substring("unix:".length()), role == Role.PULL ? "pull.sock" : "pub.sock"));
    }

    @Test
    @EnabledIfSystemProperty(named = "release.record", matches = "true", disabledReason = "it rewrites the recordings")
    void recordsTheRelease(Rig rig) {
        RELEASE.start(rig, ApiRecorder.class).awaitExit(0);
        RELEASE.start(rig, WireRecorder.class, rig.directory().toString()).awaitExit(0);
    }

    /** The log is so small that the flood is paused all the time. */
    @ParameterizedTest(name = "hub {0}, clients {1}")
    @CsvSource({"TODAY, RELEASE", "RELEASE, TODAY"})
    void aHandlerAnswersAllOfAFlood(Version hub, Version clients, Rig rig) throws IOException {
        bind(hub, rig.address() + "?logSize=2MiB", rig);
        Child flood = clients.start(rig, FloodProgram.class, rig.address());
        for (int i = 0; i < ROUNDS; i++) {
            flood.expect("answered");
        }
        finish(flood);
    }

    @ParameterizedTest(name = "hub {0}, clients {1}")
    @CsvSource({"TODAY, RELEASE", "RELEASE, TODAY"})
    void cutsLoseAndRepeatNothing(Version hub, Version clients, Rig rig) throws IOException {
        bind(hub, rig.address() + "?logSize=2MiB", rig);
        var proxy = new Proxy(rig, this);
        Child flood = clients.start(rig, FloodProgram.class, proxy.address());
        for (int i = 0; i < ROUNDS; i++) {
            flood.expect("answered");
            proxy.cut();
        }
        finish(flood);
    }

    @Test
    void aStoreCarriesTheReleasesClientsAcrossKillsAndRestarts(Rig rig) throws IOException {
        String address = rig.address() + "?logSize=2MiB&store=" + rig.directory();
        Child hub = bind(TODAY, address, rig);
        Child flood = RELEASE.start(rig, FloodProgram.class, rig.address());
        for (int i = 0; i < ROUNDS; i++) {
            awaitAnswers(rig);
            if (i % 3 == 2) {
                hub.tell("close");
                hub.expect("closed");
            }
            hub.close();
            hub = bind(TODAY, address, rig);
        }
        finish(flood);
    }

    @Test
    void theReleasesHubRefusesRequestsAndPresenceByName(Rig rig) {
        bind(RELEASE, rig.address(), rig);
        Bus bus = rig.bus();

        assertThatThrownBy(() -> bus.request("a", Payload.of(Map.of()), Await.PATIENCE))
                .hasMessageContaining("does not support requests; upgrade the hub");
        assertThatThrownBy(() -> bus.serve("a", Event::payload))
                .hasMessageContaining("does not support requests; upgrade the hub");
        assertThatThrownBy(bus::present).hasMessageContaining("does not support presence; upgrade the hub");
        assertThat(bus.status().clients()).hasSize(1);
    }

    /** The flood's worker would fail on a job that is out of order, as a request under its pattern would be. */
    @Test
    void theReleasesClientsJoinAndLeaveAndSeeNoRequest(Rig rig) throws IOException {
        bind(TODAY, rig.address() + "?logSize=2MiB", rig);
        Bus bus = rig.bus("name=master");
        var news = new PresenceRecorder();
        bus.watchPresence(news);
        bus.serve("job/*", Event::payload);
        Child flood = RELEASE.start(rig, FloodProgram.class, rig.address() + "?name=old");
        Payload job = Payload.of(Map.of("n", -1));
        for (int i = 0; i < 3; i++) {
            flood.expect("answered");
            assertThat(bus.request("job/next", job, Await.PATIENCE).payload()).isEqualTo(job);
        }
        finish(flood);

        assertThat(Stream.generate(news::next).limit(7))
                .containsExactly(
                        "snapshot master",
                        "join old",
                        "join old",
                        "join old",
                        "GOODBYE old",
                        "GOODBYE old",
                        "GOODBYE old");
    }

    @Test
    void theReleasesHubRefusesHeadersAndBridgesByNameAndServesAsASource(Rig rig) {
        bind(RELEASE, rig.address(), rig);
        Bus old = rig.bus();
        String address = rig.freshAddress();
        rig.bind(address, rig.hubOptions());
        Bus current = rig.connect(address, rig.clientOptions());
        Inbox inbox = current.inbox("*");
        BridgeOptions all = BridgeOptions.of("all", "*");

        assertThatThrownBy(() -> old.publish("a", Payloads.numbered(0), Map.of("trace", "1")))
                .hasMessageContaining("does not support headers; upgrade the hub");
        assertThatThrownBy(() -> current.bridgeTo(old, all))
                .hasMessageContaining("does not support bridges; upgrade the hub");
        old.publish("b", Payloads.numbered(1));
        rig.closeLater(old.bridgeTo(current, all));

        assertThat(Await.event(inbox).tag()).isEqualTo("b");
    }

    @Test
    void theReleasesHubRefusesGroupsByName(Rig rig) {
        bind(RELEASE, rig.address(), rig);
        Bus bus = rig.bus();

        assertThat(List.of(
                        Expect.failure(Reason.UNSUPPORTED, () -> bus.join(WORKERS, JOBS, event -> {})),
                        Expect.failure(Reason.UNSUPPORTED, () -> bus.deleteGroup("workers"))))
                .allSatisfy(refusal -> assertThat(refusal).hasMessageContaining("groups; upgrade the hub"));
    }

    /** The release's client reads a status that has the group in it. */
    @Test
    void aGroupSharesTheFloodOfTheReleasesClients(Rig rig) throws IOException {
        bind(TODAY, rig.address() + "?logSize=2MiB", rig);
        Recorder[] members = {new Recorder(), new Recorder()};
        Stream.of(members).forEach(member -> rig.bus().join(WORKERS, JOBS, member));
        Child flood = RELEASE.start(rig, FloodProgram.class, rig.address());

        flood.expect("answered");
        finish(flood);
        GroupFixtures.awaitDone(rig.bus());

        List<Long> numbers = Stream.of(members)
                .flatMap(member -> member.awaitEvents(1).stream())
                .map(event -> event.data().getLong("n"))
                .sorted()
                .toList();
        assertThat(numbers).hasSizeGreaterThan(10_000).isEqualTo(GroupFixtures.range(0, numbers.size()));
    }

    /** Waits until the flood runs through the present hub. */
    private static void awaitAnswers(Rig rig) {
        try (Bus bus = rig.bus("hold=0")) {
            Inbox answers = bus.inbox("done/*");
            for (int i = 0; i < 2000; i++) {
                assertThat(answers.poll(Await.PATIENCE)).as("an answer").isNotNull();
            }
        }
    }

    private static Child bind(Version version, String address, Rig rig) {
        Child hub = version.start(rig, HubProgram.class, address);
        hub.expect("bound");
        return hub;
    }

    private static void finish(Child flood) throws IOException {
        flood.tell("stop");
        assertThat(flood.awaitExit(0)).endsWith("complete");
    }
}
