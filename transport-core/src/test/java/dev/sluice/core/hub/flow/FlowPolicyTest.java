package dev.sluice.core.hub.flow;

import static dev.sluice.core.hub.flow.Scenario.LOG;
import static dev.sluice.core.hub.flow.Scenario.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.hub.flow.Scenario.Subscription;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlowPolicyTest {
    private static final Duration SHORT = Duration.ofSeconds(2);
    private static final Duration HOUR = Duration.ofHours(1);

    private final Scenario hub = new Scenario();

    @Test
    void floodsStopAnEighthOfTheLogAheadAndEachPressureAnEighthLater() {
        Subscription stuck = hub.live("stuck", HOUR);

        for (int pressure = 0; pressure <= Thresholds.MAX_PRESSURE; pressure++) {
            assertThat(hub.fill(pressure).isPaused()).isTrue();
            assertThat(hub.head).isEqualTo(8 * MIB * (pressure + 1));
            assertThat(stuck.hold().pressure()).isEqualTo(Math.min(pressure + 1, Thresholds.MAX_PRESSURE));
        }
    }

    @Test
    void withAStoreFloodsStopOnlyJustBeforeItWouldDropTheEvents() {
        hub.policy.setStoreReach(1024 * MIB);
        hub.live("stuck", HOUR);

        Limits limits = hub.fill(0);

        assertThat(hub.head).isEqualTo((1024 - 8) * MIB);
        assertThat(hub.policy.neededFrom()).isZero();
        assertThat(hub.head - limits.heldFrom()).as("what the memory must keep").isEqualTo(56 * MIB);
    }

    @Test
    void aStoreThatReachesNoFurtherThanTheLogChangesNothing() {
        hub.policy.setStoreReach(LOG);
        hub.live("stuck", HOUR);

        assertThat(hub.fill(0).heldFrom()).isZero();
        assertThat(hub.head).isEqualTo(8 * MIB);
    }

    @Test
    void aSubscriptionWithoutAHoldStopsNobodyAndKeepsNothing() {
        Subscription idle = hub.live("idle", Duration.ZERO);
        hub.head = LOG;

        Limits limits = hub.update();

        assertThat(limits.isPaused()).isFalse();
        assertThat(limits.heldFrom()).isEqualTo(LOG);
        assertThat(idle.hold().pressure()).isZero();
    }

    @Test
    void aHoldIsChargedOnlyWhileFloodsAreHeldBack() {
        hub.live("stuck", SHORT);
        hub.head = 7 * MIB;
        hub.update();
        hub.pass(HOUR);
        hub.fill(0);

        assertThat(hub.pass(SHORT.minusMillis(1)).isPaused()).isTrue();
        assertThat(hub.pass(Duration.ofMillis(1)).isPaused()).isFalse();
        assertThat(hub.told).containsExactly("stuck expired");
    }

    @ParameterizedTest
    @CsvSource({"4096,0", "2047,1"})
    void advancingASixteenthOfTheLogEarnsANewHold(int kibibytesPerStep, int expired) {
        Subscription slow = hub.live("slow", SHORT);

        for (int step = 0; step < 10 && hub.told.isEmpty(); step++) {
            hub.fill(0);
            hub.pass(Duration.ofMillis(1_500));
            slow.unreceived += kibibytesPerStep * 1024L;
        }

        assertThat(hub.policy.expiredHolds()).isEqualTo(expired);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thoseThatAreStuckTogetherCostOneHold(boolean republish) {
        for (String name : List.of("a", "b", "c")) {
            hub.live(name, SHORT).hold().setRepublishes(republish);
            hub.head += MIB;
        }
        hub.fill(0);

        assertThat(hub.pass(SHORT).isPaused()).isFalse();
        assertThat(hub.told).containsExactly("a expired", "b expired", "c expired");
    }

    /** This is a stated limit: until its events come, nobody can know that a subscription is stuck. */
    @Test
    void thoseWhoseEventsComeOneAfterAnotherCostAHoldEach() {
        hub.live("a", SHORT);
        hub.fill(0);
        hub.pass(SHORT);
        hub.live("b", SHORT);
        hub.fill(0);

        assertThat(hub.pass(SHORT.minusMillis(1)).isPaused()).isTrue();
        assertThat(hub.pass(Duration.ofMillis(1)).isPaused()).isFalse();
    }

    @Test
    void aConsumerWhoseOutputAnotherHoldsBackIsNotCharged() {
        hub.live("stuck", HOUR);
        hub.head = 20 * MIB;
        hub.live("relay", SHORT).hold().setRepublishes(true);
        hub.fill(3);

        hub.pass(Duration.ofMinutes(1));

        assertThat(hub.told).containsExactly("stuck waited for");
    }

    @Test
    void theTimeForWhichTheHubItselfStoodStillIsNotCharged() {
        hub.live("healthy", SHORT);
        hub.fill(0);

        assertThat(hub.suspend(HOUR).isPaused()).isTrue();
        assertThat(hub.told).isEmpty();
    }

    @Test
    void anExpiredHoldCountsAgainOnceItHasCaughtUpAndFiveHoldsHavePassed() {
        Subscription flaky = hub.live("flaky", SHORT);
        hub.fill(0);
        hub.pass(SHORT);
        flaky.hold().setBehind(false);

        assertThat(hub.pass(SHORT.multipliedBy(5).minusMillis(1)).isPaused()).isFalse();
        assertThat(hub.pass(Duration.ofMillis(1)).isPaused()).isTrue();
    }

    @Test
    void aReplayHoldsFloodsOnlyWhenTheLogIsAboutToOverrunIt() {
        hub.head = 20 * MIB;
        hub.replay("replay", SHORT, 0);

        assertThat(hub.update().isPaused()).isFalse();
        assertThat(hub.fill(0).heldFrom()).isZero();
        assertThat(hub.head).isEqualTo(56 * MIB);
    }

    @Test
    void floodsGoAtTheFullPaceOfAReplayOfAFullLog() {
        hub.head = 60 * MIB;
        Subscription replay = hub.replay("replay", SHORT, 0);

        for (int step = 1; step <= 100; step++) {
            replay.unreceived += MIB;
            hub.fill(0);
            assertThat(hub.head).isEqualTo((60 + step) * MIB);
        }
    }

    @Test
    void aReplaysOutputHasRoomAndItsExpiryIsNoSignOfAmplifying() {
        hub.head = 60 * MIB;
        Subscription replay = hub.replay("replay", SHORT, 0);
        replay.hold().setRepublishes(true);

        assertThat(hub.update().at(replay.hold().pressure())).isGreaterThan(hub.head);
        hub.fill(Thresholds.MAX_PRESSURE);
        assertThat(hub.head).isLessThan(LOG);
        hub.pass(SHORT);

        assertThat(hub.told).containsExactly("replay expired");
    }

    @Test
    void aLiveConsumerThatFillsTheLogWithTransitExpiresOverfull() {
        hub.live("echo", SHORT).hold().setRepublishes(true);
        hub.fill(Thresholds.MAX_PRESSURE);

        hub.pass(SHORT);

        assertThat(hub.told).containsExactly("echo expired overfull");
    }

    @Test
    void aReplayThatHasCaughtUpHoldsLikeAnyOther() {
        hub.head = 40 * MIB;
        Subscription replay = hub.replay("replay", SHORT, 0);
        replay.unreceived = 39 * MIB;

        hub.fill(0);

        assertThat(hub.head).isEqualTo(47 * MIB);
    }

    @Test
    void aLargeEventForWhichAReplayLeavesNoRoomRunsItsHold() {
        hub.head = 52 * MIB;
        hub.replay("replay", SHORT, 0);
        hub.wanted = hub.head + 16 * MIB;

        assertThat(hub.update().isPaused()).isTrue();
        assertThat(hub.pass(SHORT).heldFrom()).isEqualTo(hub.head);
    }

    @ParameterizedTest
    @CsvSource({"59,false", "60,true"})
    void aHoldOfAMinuteAlsoKeepsWhatIsReceivedAndNotHandled(int seconds, boolean keeps) {
        Subscription busy = hub.live("busy", Duration.ofSeconds(seconds));
        busy.unreceived = Lagging.NOTHING;
        busy.unhandled = 0;
        hub.head = 55 * MIB;
        assertThat(hub.update().isPaused()).isFalse();

        hub.head = 56 * MIB;

        assertThat(hub.update().isPaused()).isEqualTo(keeps);
        assertThat(hub.update().heldFrom()).isEqualTo(keeps ? 0 : hub.head);
    }
}
