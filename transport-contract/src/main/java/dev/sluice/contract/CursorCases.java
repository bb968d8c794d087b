package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A consumer resumes from a stored cursor exactly, or is told why it cannot. */
interface CursorCases {
    @Test
    default void aNewClientResumesExactlyAfterAStoredCursor(Rig rig) {
        rig.hub();
        Bus publisher = rig.bus();
        List<String> stored;
        try (Bus first = rig.bus()) {
            Inbox inbox = first.inbox("job");
            Floods.send(publisher, "job", 10, 40);
            Await.event(inbox);
            stored = List.of(Await.event(inbox).cursor(), inbox.cursor());
        }
        publisher.publish("other", Map.of());
        publisher.publish("job", Payloads.numbered(10));

        for (String cursor : stored) {
            expectRun(rig.bus().inbox(SubscribeOptions.of("job").after(cursor)), 2, 10);
        }
    }

    @Test
    default void aSubscriptionsCursorDoesNotPassAnEventThatIsStillBeingHandled(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Gate gate = rig.gate();
        Subscription subscription = bus.subscribe("job", event -> {
            if (Payloads.numberOf(event) == 3) {
                gate.pass();
            }
        });
        Floods.send(bus, "job", 10, 40);
        gate.awaitArrival();

        expectRun(bus.inbox(SubscribeOptions.of("job").after(subscription.cursor())), 3, 9);
    }

    @Test
    default void fromStartReplaysTheLogAndJoinsLiveEventsWithoutASeam(Rig rig) {
        rig.hub();
        Bus bus = rig.bus("hold=1h");
        Bus publisher = rig.bus();
        Floods.send(publisher, "job", 1000, 40);
        Future<?> live =
                rig.run(() -> IntStream.range(1000, 3000).forEach(i -> publisher.publish("job", Payloads.numbered(i))));

        expectRun(bus.inbox(SubscribeOptions.of("job").fromStart()), 0, 2999);

        Await.result(live);
    }

    @Test
    default void aCursorThatIsTooOldGivesAGapThatSaysSoAndThenAllThatTheLogHolds(Rig rig) {
        Floods.smallHub(rig);
        Bus bus = rig.bus();
        String cursor = cursorOfOneEvent(bus);
        Floods.flood(bus, "job");
        // A hub may still be making room after the flush, so its oldest event is noted before and after.
        long oldestBefore = oldestJob(bus);

        Inbox resumed = bus.inbox(SubscribeOptions.of("job").after(cursor));

        Delivery gap = Await.delivery(resumed);
        long first = Payloads.numberOf(Await.event(resumed));
        expectRun(resumed, first + 1, Floods.EVENTS - 1);
        assertThat(first).isPositive().isBetween(oldestBefore, oldestJob(bus));
        assertThat(gap)
                .isIn(
                        new Gap(Gap.Cause.CURSOR_TOO_OLD, OptionalLong.empty()),
                        new Gap(Gap.Cause.CURSOR_TOO_OLD, OptionalLong.of(first)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    default void aCursorFromAnotherHubGivesAGapThatSaysSoAndThenThisHubsLog(boolean sameAddress, Rig rig) {
        String cursor;
        String other = sameAddress ? rig.address() : rig.freshAddress();
        try (Hub hub = rig.bind(other, rig.hubOptions());
                Bus bus = rig.connect(other, rig.clientOptions())) {
            cursor = cursorOfOneEvent(bus);
        }
        rig.hub();
        Bus bus = rig.bus();
        Floods.send(bus, "job", 5, 40);

        Inbox resumed = bus.inbox(SubscribeOptions.of("job").after(cursor));

        assertThat(Await.delivery(resumed)).isEqualTo(new Gap(Gap.Cause.OTHER_HUB, OptionalLong.empty()));
        expectRun(resumed, 0, 4);
    }

    @Test
    default void textThatIsNoCursorIsRefused(Rig rig) {
        Hub hub = rig.hub();
        Bus bus = rig.bus();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.inbox(SubscribeOptions.of("*").after("yesterday")))
                .withMessageContaining("yesterday");

        assertThat(Floods.feeds(hub)).isEmpty();
    }

    private static long oldestJob(Bus bus) {
        try (Inbox replay = bus.inbox(SubscribeOptions.of("job").fromStart())) {
            return Payloads.numberOf(Await.event(replay));
        }
    }

    private static String cursorOfOneEvent(Bus bus) {
        try (Inbox inbox = bus.inbox("mark")) {
            bus.publish("mark", Map.of());
            return Await.event(inbox).cursor();
        }
    }

    private static void expectRun(Inbox inbox, long first, long last) {
        for (long number = first; number <= last; number++) {
            assertThat(Payloads.numberOf(Await.event(inbox))).isEqualTo(number);
        }
    }
}
