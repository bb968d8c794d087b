package dev.sluice.core.hub.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransitTest implements Transit.Listener {
    private final Scenario hub = new Scenario();
    private final Scenario.Subscription slowest = hub.live("slowest", Duration.ofHours(1));
    private final Transit transit = new Transit();
    private final List<Claim> grants = new ArrayList<>();
    private int throttle;

    @Override
    public void onThrottle(int number) {
        throttle = number;
    }

    @Override
    public void onGrant(Claim claim) {
        grants.add(claim);
    }

    @Test
    void aClaimCostsTheClientNothingWhileThereIsNoPause() {
        transit.claim(1, 100);
        update();

        assertThat(throttle).isZero();
        assertThat(grants).isEmpty();
    }

    @Test
    void aClaimIsGrantedOnlyOnceTheClientHoldsItsOtherThreadsBack() {
        hub.fill(0);
        transit.claim(200, 100);
        update();
        transit.onEcho(throttle + 1);
        update();
        assertThat(grants).isEmpty();

        transit.onEcho(throttle);
        update();
        update();

        assertThat(grants).containsExactly(new Claim(Thresholds.MAX_PRESSURE, 100));
    }

    @Test
    void theSameClaimIsGrantedEachTimeItIsMade() {
        claimAndEcho();

        transit.claim(1, 100);
        update();

        assertThat(grants).containsExactly(new Claim(1, 100), new Claim(1, 100));
    }

    @Test
    void theThrottleOutlastsTheClaimUntilWhatPassedIsConsumed() {
        claimAndEcho();
        transit.claim(0, 0);
        update();
        assertThat(throttle).isNotZero();
        assertThat(grants).last().isEqualTo(Claim.NONE);

        long passed = hub.head;
        hub.fill(3);
        slowest.unreceived = passed + 1;
        update();

        assertThat(hub.policy.limits().isPaused()).isTrue();
        assertThat(throttle).isZero();
        assertThat(transit.isIdle()).isTrue();
    }

    @Test
    void aCutWithdrawsTheGrant() {
        claimAndEcho();

        transit.reset();
        update();

        assertThat(grants).last().isEqualTo(Claim.NONE);
    }

    private void claimAndEcho() {
        hub.fill(0);
        transit.claim(1, 100);
        update();
        transit.onEcho(throttle);
        update();
    }

    private void update() {
        transit.update(hub.update(), hub.head, this);
    }
}
