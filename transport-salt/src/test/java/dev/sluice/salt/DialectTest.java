package dev.sluice.salt;

import static dev.sluice.salt.Deliveries.nextEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Inbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "version=3006.25, BARE, BARE, ''",
        "version=3006.26, PREFIXED, PREFIXED, ''",
        "version=3007.14, BARE, BARE, ''",
        "version=3008.1, BARE, BARE, +00:00",
        "version=3008.2, BARE, PREFIXED, +00:00",
        "version=3009.0&framing=bare, BARE, BARE, +00:00",
        "framing=prefixed, BARE, PREFIXED, +00:00",
        "framing=prefixed, PREFIXED, PREFIXED, ''",
        "framing=bare, BARE, BARE, ''"
    })
    void anEventIsFramedAndStampedAsTheReleaseDoes(String settings, Framing pub, Framing pull, String zone)
            throws IOException {
        try (MockSalt salt = MockSalt.master(directory);
                Bus bus = Bus.connect("salt:" + directory + "?" + settings)) {
            Inbox inbox = bus.inbox("*");
            salt.send(Frames.event(pub, "heard"));
            nextEvent(inbox);

            bus.publish("a", Map.of());

            assertThat(salt.receive(pull).data().getString("_stamp"))
                    .matches("[-0-9]{10}T[:0-9]{8}(\\.[0-9]{6})?\\Q" + zone + "\\E");
        }
    }

    @ParameterizedTest
    @CsvSource({"3008, like 3008.2", "3006.28, is not known", "3008.3, add framing=", "3009.0, add framing="})
    void aVersionWhoseFramingIsNotKnownIsRefused(String version, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Bus.connect("salt:" + directory + "?version=" + version))
                .withMessageContaining(message);
    }

    @Test
    void aStampHasMicrosecondsUnlessTheyAreZero() {
        Instant second = Instant.parse("2026-01-02T03:04:05Z");

        assertThat(SaltTime.stamp(second.plusNanos(678_900), true)).isEqualTo("2026-01-02T03:04:05.000678+00:00");
        assertThat(SaltTime.stamp(second.plusNanos(900), false)).isEqualTo("2026-01-02T03:04:05");
    }
}
