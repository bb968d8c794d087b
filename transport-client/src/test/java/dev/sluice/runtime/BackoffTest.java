package dev.sluice.runtime;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.SluiceException.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTest {
    private final Backoff longest = new Backoff(bound -> bound);

    @ParameterizedTest
    @CsvSource({"UNREACHABLE,1", "DENIED,10", "TIMEOUT,30", "LIMIT,30"})
    void pausesGrowToALimitThatDependsOnTheReason(Reason reason, int seconds) {
        for (int attempt = 0; attempt < 100; attempt++) {
            assertThat(longest.nextNanos(reason, 0)).isLessThanOrEqualTo(SECONDS.toNanos(seconds));
        }

        assertThat(longest.nextNanos(reason, 0)).isEqualTo(SECONDS.toNanos(seconds));
        assertThat(longest.nextNanos(Reason.UNREACHABLE, 0)).isEqualTo(SECONDS.toNanos(1));
    }

    @Test
    void aBusyHubsClientsSpreadOverAtLeastTheTimeThatTheirAttemptTook() {
        assertThat(longest.nextNanos(Reason.TIMEOUT, SECONDS.toNanos(5))).isEqualTo(SECONDS.toNanos(5));
        assertThat(new Backoff(bound -> 0).nextNanos(Reason.TIMEOUT, SECONDS.toNanos(5)))
                .isZero();
    }
}
