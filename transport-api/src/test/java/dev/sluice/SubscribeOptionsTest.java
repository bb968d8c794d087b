package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class SubscribeOptionsTest {
    private final SubscribeOptions plain = SubscribeOptions.of("a/*", "b");

    @Test
    void eachChangeKeepsTheOthersAndLeavesTheOriginalAlone() {
        Executor executor = Runnable::run;
        SubscribeOptions changed = plain.after("c").withHold(Duration.ZERO).withExecutor(executor);

        assertThat(changed.patterns()).containsExactly("a/*", "b");
        assertThat(changed.cursor()).contains("c");
        assertThat(changed.fromStart().hold()).contains(Duration.ZERO);
        assertThat(changed.fromStart().executor()).contains(executor);
        assertThat(plain.cursor()).isEmpty();
        assertThat(plain.hold()).isEmpty();
        assertThat(plain.executor()).isEmpty();
        assertThat(plain.isFromStart()).isFalse();
    }

    @Test
    void theLastStartingPointWins() {
        assertThat(plain.fromStart().after("c").isFromStart()).isFalse();
        assertThat(plain.after("c").fromStart().isFromStart()).isTrue();
        assertThat(plain.after("c").fromStart().cursor()).isEmpty();
    }

    @Test
    void aStartTimeIsAStartingPointThatAnOlderTransportCannotOverlook() {
        Instant time = Instant.parse("2025-03-01T12:00:00.250Z");
        SubscribeOptions since = plain.fromStart().since(time).withHold(Duration.ZERO);

        assertThat(since.startTime()).contains(time);
        assertThat(since.isFromStart()).isFalse();
        assertThat(since.cursor()).contains("since 2025-03-01T12:00:00.250Z");
        assertThat(since.fromStart().startTime()).isEmpty();
        assertThat(since.after("since then").startTime()).isEmpty();
    }

    @Test
    void patternsAreBoundedOneByOneAndInAll() {
        String longest = "x".repeat(1_024);
        assertThat(of(15, longest).patterns()).hasSize(15);
        assertThatIllegalArgumentException().isThrownBy(() -> of(0, "a")).withMessageContaining("needs a pattern");
        assertThatIllegalArgumentException().isThrownBy(() -> of(1, "")).withMessageContaining("1 to 1024 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> of(1, longest + "x"))
                .withMessageContaining("1025 bytes");
        assertThatIllegalArgumentException().isThrownBy(() -> of(16, longest)).withMessageContaining("limit is 16000");
    }

    @Test
    void aNegativeHoldIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> plain.withHold(Duration.ofMillis(-1)))
                .withMessageContaining("zero or more");
    }

    private static SubscribeOptions of(int count, String pattern) {
        return SubscribeOptions.of(Collections.nCopies(count, pattern).toArray(String[]::new));
    }
}
