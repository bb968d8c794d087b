package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import io.nats.client.JetStreamManagement;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever takes events out of the stream before a subscription has had them gives a gap. */
class GapTest extends WithServer {
    @ParameterizedTest
    @ValueSource(strings = {"*", "job/*"})
    void retentionThatOvertakesASubscriberGivesAGapInItsPlace(String pattern) {
        server.start("");
        Bus bus = rig.bus("storeSize=256KiB", "window=16KiB");
        Inbox inbox = bus.inbox(pattern);

        publish(bus, "job/1", 0, 200, 4096);

        long expected = 0;
        Delivery delivery = next(inbox);
        for (; delivery instanceof Event event; delivery = next(inbox)) {
            assertThat(Payloads.numberOf(event)).isEqualTo(expected++);
        }
        long resumed = nextNumber(inbox);
        assertThat(resumed).isGreaterThan(expected);
        assertThat(delivery)
                .isEqualTo(new Gap(
                        Gap.Cause.OVERRUN,
                        pattern.equals("*") ? OptionalLong.of(resumed - expected) : OptionalLong.empty()));
        for (long number = resumed + 1; number < 200; number++) {
            assertThat(nextNumber(inbox)).isEqualTo(number);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "job/*"})
    void aPurgeGivesAGapThoughNoEventFollows(String pattern) throws Exception {
        server.start("");
        Bus bus = rig.bus("window=1");
        Inbox inbox = bus.inbox(pattern);
        publish(bus, "job/1", 0, 10, 40);
        Await.until(
                "one event fills the window",
                () -> bus.status().clients().get(0).subscriptions().get(0).backlog() == 9);

        admin().purgeStream("sluice");

        assertThat(nextNumber(inbox)).isZero();
        assertThat(next(inbox))
                .isEqualTo(new Gap(Gap.Cause.OVERRUN, pattern.equals("*") ? OptionalLong.of(9) : OptionalLong.empty()));
        publish(bus, "job/1", 10, 11, 40);
        assertThat(nextNumber(inbox)).isEqualTo(10);
    }

    @Test
    void aStreamThatIsDeletedAndMadeAgainGivesAGapToSubscriptionsAndCursors() throws Exception {
        server.start("");
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("job/*");
        publish(bus, "job/1", 0, 1, 40);
        String cursor = Await.event(inbox).cursor();

        admin().deleteStream("sluice");
        publish(bus, "job/1", 1, 4, 40);

        assertThat(next(inbox)).isEqualTo(new Gap(Gap.Cause.HUB_RESTARTED, OptionalLong.empty()));
        assertThat(nextNumber(inbox)).isEqualTo(1);
        Inbox resumed = bus.inbox(SubscribeOptions.of("job/*").after(cursor));
        assertThat(next(resumed)).isEqualTo(new Gap(Gap.Cause.OTHER_HUB, OptionalLong.empty()));
        assertThat(nextNumber(resumed)).isEqualTo(1);
    }

    @Test
    void eventsThatTheServerFiltersOutAreNoGapAndMoveTheCursor() {
        server.start("");
        Bus bus = rig.bus();
        Inbox quiet = bus.inbox("job/*");
        Inbox all = bus.inbox("*");

        publish(bus, "other", 0, 1, 40);
        publish(bus, "job/1", 1, 2, 40);
        publish(bus, "other", 2, 3, 40);

        assertThat(nextNumber(quiet)).isEqualTo(1);
        String end =
                Stream.generate(() -> Await.event(all)).limit(3).toList().get(2).cursor();
        Await.until("the cursor passes the last event", () -> quiet.cursor().equals(end));
        assertThat(quiet.poll(Duration.ZERO)).isNull();
    }

    @Test
    void sinceStartsAtATimeAndSaysIfTheStreamNoLongerReachesIt() throws Exception {
        server.start("");
        Bus bus = rig.bus();
        Inbox all = bus.inbox("*");
        publish(bus, "a", 0, 1, 40);
        Instant first = Await.event(all).time();
        Instant between = first.plusMillis(1);
        Await.until("the clock moves on", () -> Instant.now().isAfter(between));
        publish(bus, "a", 1, 3, 40);
        SubscribeOptions options = SubscribeOptions.of("a");

        assertThat(nextNumber(bus.inbox(options.since(Instant.MIN)))).isZero();
        assertThat(nextNumber(bus.inbox(options.since(first)))).isZero();
        assertThat(nextNumber(bus.inbox(options.since(between)))).isEqualTo(1);
        Inbox future = bus.inbox(options.since(Instant.MAX));
        admin().purgeStream("sluice");
        publish(bus, "a", 3, 4, 40);
        assertThat(nextNumber(future)).isEqualTo(3);
        Inbox tooEarly = bus.inbox(options.since(first));
        assertThat(next(tooEarly)).isEqualTo(new Gap(Gap.Cause.CURSOR_TOO_OLD, OptionalLong.empty()));
        assertThat(nextNumber(tooEarly)).isEqualTo(3);
    }

    @Test
    void aServerThatIsKilledUnderLoadAndKeepsItsFilesCostsNothing() {
        server.start("");
        var received = new Recorder();
        rig.bus().subscribe("job/*", received);
        Bus bus = rig.bus();

        Future<?> load = rig.run(() -> publish(bus, "job/1", 0, 3000, 40));
        received.awaitEvents(100);
        server.close();
        server.start("");

        Await.result(load);
        Expect.inOrder(received.awaitEvents(3000), 3000);
    }

    @Test
    void aConsumerThatSomebodyDeletesIsMadeAgainWithoutALoss() throws Exception {
        server.start("");
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");
        JetStreamManagement admin = admin();

        admin.deleteConsumer("sluice", admin.getConsumerNames("sluice").get(0));
        publish(bus, "a", 0, 1, 40);

        assertThat(nextNumber(inbox)).isZero();
    }
}
