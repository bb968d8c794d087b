package dev.sluice.core.hub.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** One life of a small store, from its creation through rolls and deletions, ended or disturbed at each call in turn. */
class CrashTest {
    private static final int SIZE = 16 << 10;

    @Test
    void aPowerCutAtAnyCallLosesNothingAcknowledged() {
        atEveryCall(Duration.ZERO, 3, (rig, disk, call) -> {
            dieAt(rig, disk, call);
            disk.cutPower();
            recover(rig, true);
        });
    }

    @Test
    void aSecondPowerCutDuringRecoveryLosesNothingEither() {
        atEveryCall(Duration.ZERO, 1, (rig, disk, call) -> {
            dieAt(rig, disk, call);
            disk.kill();
            disk.dieAfter(call % 97);
            untilDeath(rig::open);
            disk.cutPower();
            recover(rig, true);
        });
    }

    @Test
    void withAPeriodAKillAtAnyCallLosesNothingAcknowledged() {
        atEveryCall(Duration.ofMillis(7), 1, (rig, disk, call) -> {
            dieAt(rig, disk, call);
            disk.kill();
            recover(rig, true);
        });
    }

    @Test
    void withAPeriodAPowerCutTakesBackWholeBatchesAndEndsTheEpochThere() {
        atEveryCall(Duration.ofMillis(7), 2, (rig, disk, call) -> {
            dieAt(rig, disk, call);
            long due = rig.loop.epochMillis() - 8;
            long old = rig.log.values().stream()
                    .filter(event -> ByteBuffer.wrap(event).getLong(Envelope.MILLIS) < due)
                    .count();
            disk.cutPower();
            recover(rig, false);
            assertThat(rig.log.size() - 2L).isGreaterThanOrEqualTo(old);
        });
    }

    @Test
    void anyCallMayFailAndOnlyAFailedSyncEndsTheStore() {
        atEveryCall(Duration.ZERO, 1, (rig, disk, call) -> {
            disk.failAfter(call);
            try {
                live(rig);
                assertThat(rig.failure != null).isEqualTo(disk.syncsFailed() > 0);
                if (rig.failure == null) {
                    assertThat(rig.acknowledged).isEqualTo(rig.head);
                } else {
                    assertThat(rig.failure)
                            .hasMessageContaining("syncing its store \"sim\" failed: Input/output error");
                }
            } catch (SluiceException refused) {
                assertThat(refused)
                        .hasMessageContaining("cannot open the store")
                        .hasMessageContaining("Input/output");
            }
            assertThat(disk.isReleased()).isTrue();
            disk.kill();
            recover(rig, true);
            disk.cutPower();
            recover(rig, true);
        });
    }

    @Test
    void anyCallOfARecoveryMayFailWithoutCuttingAnything() {
        for (int call = 0; call < 120; call++) {
            var disk = new SimDisk(new Random(call));
            var rig = new StoreRig(disk, SIZE);
            dieAt(rig, disk, 150);
            disk.kill();
            disk.failAfter(call);
            try {
                rig.open().close();
            } catch (SluiceException refused) {
                assertThat(refused.reason()).isEqualTo(Reason.CANNOT_BIND);
            }
            disk.cutPower();
            recover(rig, true);
        }
    }

    private static void live(StoreRig rig) {
        rig.open();
        rig.submit();
        for (int round = 0; round < 10; round++) {
            rig.write(2, 2, 20);
            rig.write(1, 2, 700);
            if (rig.store().obstacle() != null) {
                rig.loop.pass(Duration.ofSeconds(1));
            }
        }
        rig.store().close();
    }

    private static void dieAt(StoreRig rig, SimDisk disk, long call) {
        disk.dieAfter(call);
        untilDeath(() -> live(rig));
    }

    private static boolean untilDeath(Runnable life) {
        try {
            life.run();
            return false;
        } catch (SimDisk.Death death) {
            return true;
        }
    }

    /** Also adds two events, to show that the store goes on. */
    private static void recover(StoreRig rig, boolean keepsAcknowledged) {
        long acknowledged = rig.acknowledged;
        rig.warnings.clear();
        Store store = rig.open();
        if (keepsAcknowledged) {
            assertThat(store.stored()).isGreaterThanOrEqualTo(acknowledged);
        }
        assertThat(rig.recoveredCount()).isEqualTo(rig.log.size());
        assertThat(rig.log.isEmpty() || store.recovered().containsKey(StoreRig.SESSION))
                .isTrue();
        assertThat(LongStream.range(1, rig.epoch).map(store::endOf).max().orElse(-1))
                .isIn(store.stored(), rig.head == 0 ? -1 : rig.head);
        if (rig.log.isEmpty()) {
            rig.submit();
        }
        rig.write(1, 2, 30);
        assertThat(rig.readAll())
                .isEqualTo(StoreRig.numbers(rig.log.headMap(store.oldest()).size() + 1, rig.log.size()));
        assertThat(rig.warnings).allMatch(line -> line.startsWith("Cut a torn tail"));
    }

    private static void atEveryCall(Duration syncPeriod, int seeds, Trial trial) {
        var calm = new SimDisk(new Random(0));
        var whole = new StoreRig(calm, SIZE, Duration.ZERO, syncPeriod);
        live(whole);
        assertThat(whole.store().oldest()).isPositive();
        for (long call = 0; call < calm.calls(); call++) {
            for (int seed = 0; seed < seeds; seed++) {
                var disk = new SimDisk(new Random((call * 10 + seed) * 0x9E3779B97F4A7C15L));
                try {
                    trial.run(new StoreRig(disk, SIZE, Duration.ZERO, syncPeriod), disk, call);
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError("at call " + call + " with seed " + seed, e);
                }
            }
        }
    }

    @FunctionalInterface
    private interface Trial {
        void run(StoreRig rig, SimDisk disk, long call);
    }
}
