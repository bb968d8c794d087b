package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A slow subscriber slows publishers down within its hold, and beyond it loses events only by a reported gap. */
interface SlowSubscriberCases {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    default void aSubscriberThatNeverReadsCostsTheOthersNothing(int stuckPlace, Rig rig) {
        Hub hub = Floods.smallHub(rig);
        List<Recorder> readers = List.of(new Recorder(), new Recorder());
        readers.subList(0, stuckPlace).forEach(reader -> rig.bus("hold=1h").subscribe("job/*", reader));
        Inbox stuck = rig.bus("hold=20ms").inbox("job/*");
        readers.subList(stuckPlace, 2).forEach(reader -> rig.bus("hold=1h").subscribe("job/*", reader));
        Bus publisher = rig.bus();

        for (int i = 0; i < Floods.EVENTS; i++) {
            publisher.publish("job/" + i, Payloads.sized(i, Floods.EVENT_SIZE));
            publisher.publish("other", Payloads.numbered(i));
        }
        publisher.flush();

        readers.forEach(reader -> Expect.inOrder(reader.awaitEvents(Floods.EVENTS), Floods.EVENTS));
        assertThat(Floods.expiredHolds(hub)).isEqualTo(1);
        long lost = Tally.lostOf(stuck, Floods.EVENTS);
        assertThat(lost).isPositive();
        assertThat(Floods.feeds(hub)).map(Status.Feed::lost).containsExactlyInAnyOrder(0L, 0L, lost);
    }

    @Test
    default void aGapAtTheEndIsReportedThoughNothingMoreIsPublished(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        Inbox stuck = rig.bus("hold=0").inbox("job");
        Bus publisher = rig.bus();

        Floods.flood(publisher, "job");
        Floods.flood(publisher, "other");

        assertThat(hub.status().traffic().paused()).isFalse();
        assertThat(Tally.lostOf(stuck, Floods.EVENTS)).isPositive();
        publisher.publish("job", Payloads.numbered(Floods.EVENTS));
        assertThat(Payloads.numberOf(Await.event(stuck))).isEqualTo(Floods.EVENTS);
    }

    @Test
    default void aSlowSubscriberAboveItsFloorLosesNothing(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        // The floor is 8 events a hold. This does up to 500, and keeps the publisher waiting for longer than one hold.
        int count = 600;
        var slow = new Recorder(event -> Thread.sleep(3));
        rig.bus("hold=1500ms").subscribe("*", slow);

        Floods.send(rig.bus(), "a", count, Floods.EVENT_SIZE);

        Expect.inOrder(slow.awaitEvents(count), count);
        assertThat(Floods.expiredHolds(hub)).isZero();
    }

    @Test
    default void aSubscriberBelowItsFloorGetsGapsAndStopsSlowingTheBus(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        var crawling = new AtomicBoolean(true);
        var crawler = new Recorder(event -> Thread.sleep(crawling.get() ? 25 : 0));
        rig.bus("hold=50ms").subscribe("*", crawler);

        Floods.flood(rig.bus(), "a");

        assertThat(Floods.expiredHolds(hub)).isEqualTo(1);
        crawling.set(false);
        assertThat(Tally.lostOf(crawler, Floods.EVENTS)).isPositive();
    }

    @Test
    default void theSameCrawlLosesNothingWithALongHold(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        var crawler = new Recorder(event -> Thread.sleep(Payloads.numberOf(event) < 8 ? 25 : 0));
        rig.bus("hold=50ms").subscribe(SubscribeOptions.of("*").withHold(Duration.ofHours(1)), crawler);

        Floods.flood(rig.bus(), "a");

        Expect.inOrder(crawler.awaitEvents(Floods.EVENTS), Floods.EVENTS);
        assertThat(Floods.expiredHolds(hub)).isZero();
    }

    @Test
    default void theHubCapsAHold(Rig rig) {
        Hub hub = rig.bind(rig.address(), Floods.smallLog(rig).with("maxHold", "20ms"));
        Inbox stuck = rig.bus("hold=1h").inbox("*");

        Floods.flood(rig.bus(), "a");

        assertThat(Floods.feeds(hub)).singleElement().satisfies(feed -> {
            assertThat(feed.hold()).hasMillis(20);
            assertThat(feed.cutLoose()).isTrue();
        });
        assertThat(Tally.lostOf(stuck, Floods.EVENTS)).isPositive();
    }

    @Test
    default void sixThatGetStuckTogetherCostOneHold(Rig rig) {
        Duration hold = Duration.ofMillis(300);
        Hub hub = Floods.smallHub(rig);
        List<Inbox> stuck = Stream.generate(
                        () -> rig.bus("hold=" + hold.toMillis() + "ms").inbox("*"))
                .limit(6)
                .toList();
        Bus publisher = rig.bus();
        Future<?> flood = rig.run(() -> Floods.flood(publisher, "a"));

        // Holds that add up would take five more. The clock is read before the hub is asked, so delay cannot fail this.
        Await.until("the first hold expires", () -> Floods.expiredHolds(hub) > 0);
        long first = System.nanoTime();
        Await.until("all six expire", () -> {
            Duration since = Duration.ofNanos(System.nanoTime() - first);
            boolean all = Floods.expiredHolds(hub) >= 6;
            if (!all) {
                assertThat(since).as("the wait after the first hold").isLessThan(hold.multipliedBy(4));
            }
            return all;
        });

        Await.result(flood);
        assertThat(Floods.expiredHolds(hub)).isEqualTo(6);
        stuck.forEach(inbox -> assertThat(Tally.lostOf(inbox, Floods.EVENTS)).isPositive());
    }

    @Test
    default void aParkedHandlerCostsItsOwnClientOneHoldAndNoMore(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        Bus bus = rig.bus("hold=1h");
        Gate gate = rig.gate();
        var parked = new Recorder(event -> gate.pass());
        var other = new Recorder();
        bus.subscribe(SubscribeOptions.of("*").withHold(Duration.ofMillis(50)), parked);
        bus.subscribe("*", other);

        Floods.flood(bus, "a");

        Expect.inOrder(other.awaitEvents(Floods.EVENTS), Floods.EVENTS);
        assertThat(Floods.expiredHolds(hub)).isEqualTo(1);
        assertThat(parked.size()).isZero();
        gate.open();
        assertThat(Tally.lostOf(parked, Floods.EVENTS)).isPositive();
    }
}
