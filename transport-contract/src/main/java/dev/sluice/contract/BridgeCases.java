package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Headers;
import dev.sluice.Inbox;
import dev.sluice.SluiceException.Reason;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A bridge forwards each event once and in order, across its own restarts, and never in a circle. */
interface BridgeCases {
    BridgeOptions ALL = BridgeOptions.of("all", "*");

    @Test
    default void aNewBridgeStartsAtTheOldestEventAndKeepsPayloadsAndHeaders(Rig rig) {
        Site source = Site.open(rig);
        Site target = Site.open(rig);
        source.bus().publish("job/1", Payloads.sized(1, 200_000), Map.of("trace", "4bf9"));
        source.publish("other", "job/2");

        Bridge bridge = source.bridgeTo(target, BridgeOptions.of("up", "job/*").withPrefix("web1/"));

        Inbox inbox = target.replay("*");
        Event first = Await.event(inbox);
        assertThat(target.bus().supports(Capability.BRIDGES)).isTrue();
        assertThat(first.tag()).isEqualTo("web1/job/1");
        assertThat(first.payload()).isEqualTo(Payloads.sized(1, 200_000));
        assertThat(first.headers()).containsOnlyKeys("trace", Headers.VIA, Headers.ORIGIN);
        assertThat(first.headers().get("trace")).isEqualTo("4bf9");
        assertThat(first.headers().get(Headers.VIA)).matches("[0-9a-f]{16}");
        assertThat(first.headers().get(Headers.ORIGIN))
                .endsWith(Await.event(source.replay("*")).sender().identity());
        assertThat(Await.event(inbox).tag()).isEqualTo("web1/job/2");
        Await.until("the bridge has counted both", () -> bridge.forwarded() == 2);
    }

    @Test
    default void eachSuccessorFencesTheLastBridgeAndNeitherRepeatsNorSkips(Rig rig) {
        Site source = Site.open(rig);
        Site target = Site.open(rig);
        var got = new Recorder();
        target.bus().subscribe("*", got);
        int each = 200;
        int rounds = 5;

        Bridge last = source.bridgeTo(target, ALL);
        for (int round = 0; round < rounds; round++) {
            int from = round * each;
            Future<?> publishing = rig.run(() -> IntStream.range(from, from + each)
                    .forEach(n -> source.bus().publish("job", Payloads.sized(n, n % 50 == 0 ? 100_000 : 100))));
            last = source.bridgeTo(target, ALL);
            Await.result(publishing);
        }
        got.awaitEvents(each * rounds);
        source.bridgeTo(target, ALL);
        source.bus().publish("job", Payloads.numbered((long) each * rounds));

        Expect.inOrder(got.awaitEvents(each * rounds + 1), each * rounds + 1);
        Future<Void> end = last.whenEnded();
        assertThat(Expect.failure(Reason.CLOSED, () -> Await.result(end)))
                .hasMessageContaining("another bridge has claimed the name \"all\"");
    }

    @Test
    default void eachNameHasACursorOfItsOwn(Rig rig) {
        Site source = Site.open(rig);
        Site target = Site.open(rig);
        Inbox inbox = target.bus().inbox("*");
        source.publish("1");
        Bridge first = source.bridgeTo(target, BridgeOptions.of("a", "*").withPrefix("a"));
        assertThat(Await.event(inbox).tag()).isEqualTo("a1");
        first.close();
        Await.result(first.whenEnded());
        source.publish("2");

        source.bridgeTo(target, BridgeOptions.of("b", "*").withPrefix("b"));
        assertThat(Site.before("b2", inbox)).containsExactly("b1");
        source.bridgeTo(target, BridgeOptions.of("a", "*").withPrefix("a"));

        assertThat(Await.event(inbox).tag()).isEqualTo("a2");
    }

    @Test
    default void bridgesBothWaysBringNoEventBack(Rig rig) {
        assertNoLoop(List.of(Site.open(rig), Site.open(rig)));
    }

    @Test
    default void aRingBringsEachEventToEachHubOnce(Rig rig) {
        assertNoLoop(List.of(Site.open(rig), Site.open(rig), Site.open(rig)));
    }

    /** The floods fit into a default log, since a transport without holds may overrun a bridge. */
    @Test
    default void floodsBothWaysArriveInOrder(Rig rig) {
        BridgedFloods.check(rig);
    }

    @Test
    default void aBridgeFromAHubToItselfIsRefused(Rig rig) {
        Site site = Site.open(rig);

        Bridge bridge = site.bus().bridgeTo(site.connect(), ALL);

        assertThat(Expect.failure(Reason.UNSUPPORTED, () -> Await.result(bridge.whenLive())))
                .hasMessageContaining("one hub");
    }

    @Test
    default void aBridgeEndsWithEitherOfItsBuses(Rig rig) {
        Site source = Site.open(rig);
        Site target = Site.open(rig);
        for (int closing = 0; closing < 2; closing++) {
            List<Bus> buses = List.of(source.connect(), target.connect());
            Bridge bridge = buses.get(0).bridgeTo(buses.get(1), ALL);
            Await.result(bridge.whenLive());

            buses.get(closing).close();

            Expect.failure(Reason.CLOSED, () -> Await.result(bridge.whenEnded()));
            Expect.failure(Reason.CLOSED, () -> buses.get(0).bridgeTo(buses.get(1), ALL));
        }
    }

    /** Each round starts when the last has arrived everywhere, so a circling event would come before the third's end. */
    private static void assertNoLoop(List<Site> ring) {
        List<Recorder> got = ring.stream().map(site -> new Recorder()).toList();
        for (int i = 0; i < ring.size(); i++) {
            ring.get(i).bus().subscribe("*", got.get(i));
            ring.get(i).bridgeTo(ring.get((i + 1) % ring.size()), ALL);
        }
        for (int round = 1; round <= 3; round++) {
            for (int i = 0; i < ring.size(); i++) {
                ring.get(i).publish(round + "/" + i);
            }
            int expected = round * ring.size();
            got.forEach(recorder -> assertThat(recorder.awaitEvents(expected))
                    .map(Event::tag)
                    .hasSize(expected)
                    .doesNotHaveDuplicates());
        }
    }
}
