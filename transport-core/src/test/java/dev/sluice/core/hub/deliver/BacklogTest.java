package dev.sluice.core.hub.deliver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final int BLOCK_SHIFT = 12;
    private static final int SIZE = 100;

    @Test
    void aBacklogFarIntoAStoreKeepsExactCountsAndLosesAtMostAHundredthMore() {
        var random = new Random(1);
        for (int round = 0; round < 20; round++) {
            int events = 100_000 + random.nextInt(400_000);
            var backlog = new Backlog(BLOCK_SHIFT);
            for (long n = 0; n < events; n++) {
                backlog.add(n * SIZE, (n + 1) * SIZE, 1);
            }

            for (long oldest = 0; oldest < events; oldest = backlog.floorCount() + 1 + random.nextInt(50_000)) {
                backlog.evict(oldest * SIZE);

                assertThat(backlog.floor()).isEqualTo(backlog.floorCount() * SIZE);
                assertThat(backlog.floorCount()).isBetween(oldest, oldest + events / 100);
            }
        }
    }
}
