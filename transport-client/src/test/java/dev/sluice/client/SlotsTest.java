package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Payload;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlotsTest {
    private static final byte[] BYTES = new byte[100];

    @ParameterizedTest
    @ValueSource(ints = {2, 64, 65, 1000})
    void everyQueuedEventKeepsItsNumberAsTheRingGrowsAndWraps(int longestStep) {
        var random = new Random(longestStep);
        var slots = new Slots();
        int first = 0;
        int end = 0;

        for (int round = 0; round < 100; round++) {
            for (int left = random.nextInt(longestStep + 1); left > 0; left--, end++) {
                slots.add(end, "job/" + end, Payload.wrap(BYTES, 0, end % BYTES.length), null, -end);
            }
            int stop = Math.min(end, first + random.nextInt(longestStep + 1));
            slots.remove(first, stop);
            first = stop;

            for (int number = first; number < end; number += 1 + random.nextInt(20)) {
                assertThat(slots.tag(number)).isEqualTo("job/" + number);
                assertThat(slots.payload(number).size()).isEqualTo(number % BYTES.length);
                assertThat(slots.cost(number)).isEqualTo(-number);
            }
        }
    }
}
