package dev.sluice.core.hub.flow;

import static dev.sluice.core.hub.flow.Scenario.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.hub.flow.Admission.Account;
import dev.sluice.core.hub.flow.Admission.Right;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private static final int FULL_READ = 256 * 1024 + 1;

    private final Scenario hub = new Scenario();
    private final Scenario.Subscription slowest = hub.live("slowest", Duration.ofHours(1));
    private final Admission admission = new Admission(Scenario.THRESHOLDS);

    @Test
    void aFloodWaitsForTheLimitAndForThoseBeforeIt() {
        assertThat(admission.check(hub.update(), 0, new Account(), FULL_READ, true))
                .isEqualTo(Right.FLOOD);
        assertThat(admission.check(hub.update(), 0, new Account(), FULL_READ, false))
                .isEqualTo(Right.NONE);
        hub.fill(0);
        assertThat(offer(new Account(), 100, FULL_READ)).isEqualTo(Right.NONE);
    }

    @Test
    void aClaimCoversItsBytesUpToTheLimitOfItsPressure() {
        hub.fill(0);
        var forwarder = new Account();

        forwarder.grant(new Claim(1, 3 * MIB));
        assertThat(offerUntilRefused(forwarder, (int) MIB, FULL_READ)).isEqualTo(3 * MIB);
        forwarder.grant(new Claim(1, 100 * MIB));
        assertThat(offerUntilRefused(forwarder, (int) MIB, FULL_READ)).isEqualTo(5 * MIB);
    }

    @Test
    void aLightClientGetsItsAllowanceAgainOnceItsEventsAreConsumed() {
        hub.fill(0);
        var light = new Account();

        assertThat(offerUntilRefused(light, 1000, 1000)).isBetween(240_000L, 256L * 1024);
        slowest.unreceived = hub.head;
        hub.update();
        hub.fill(1);

        assertThat(offer(light, 1000, 1000)).isEqualTo(Right.LIGHT);
    }

    @Test
    void anyNumberOfFloodsLeavesRoomForALightClient() {
        hub.fill(0);

        for (int flood = 0; flood < 5_000; flood++) {
            offerUntilRefused(new Account(), 1000, 4096);
        }

        assertThat(offer(new Account(), 2000, 2000)).isEqualTo(Right.LIGHT);
        assertThat(hub.head).isLessThan(16 * MIB);
    }

    @Test
    void aLightClientGetsThroughWhenTransitHasTakenAllThatItMay() {
        hub.fill(Thresholds.MAX_PRESSURE);

        assertThat(offer(new Account(), 1000, 1000)).isEqualTo(Right.LIGHT);
    }

    @ParameterizedTest
    @CsvSource({"1,524288", "5,0"})
    void floodsGetAnEighthOfWhatTransitGetsUnlessTheLogIsNearlyFull(int pressure, long expected) {
        hub.fill(pressure);
        slowest.unreceived += 4 * MIB;
        hub.update();

        assertThat(offerUntilRefused(new Account(), 1024, FULL_READ)).isEqualTo(expected);
    }

    private long offerUntilRefused(Account client, int size, long backlog) {
        long start = hub.head;
        Right right;
        do {
            right = offer(client, size, backlog);
        } while (right != Right.NONE);
        return hub.head - start;
    }

    private Right offer(Account client, int size, long backlog) {
        Limits limits = hub.policy.limits();
        Right right = admission.check(limits, hub.head, client, backlog, true);
        admission.charge(right, limits, hub.head, client, size);
        hub.head += right == Right.NONE ? 0 : size;
        return right;
    }
}
