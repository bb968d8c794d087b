package dev.sluice.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Options;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "512B, 512", "8KiB, 8192", "1.5 MiB, 1572864", "4GiB, 4294967296"})
    void sizesTakeBinaryUnits(String text, long bytes) {
        assertThat(x(text).size("x", 0, 1, 1L << 32)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "-1", "5GiB", "8KB", "0.5", "1e3", "٣", "9999999999999999999GiB"})
    void aBadSizeNamesSettingValueAndLimits(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> x(text).size("x", 0, 1, 1L << 32))
                .withMessageContainingAll("x is \"" + text + '"', "1 to 4294967296 bytes", "8KiB");
    }

    @ParameterizedTest
    @CsvSource({"0, PT0S", "500ms, PT0.5S", "1.5s, PT1.5S", "2m, PT2M", "1h, PT1H", "365d, P365D"})
    void durationsTakeUnits(String text, Duration duration) {
        assertThat(x(text).duration("x", Duration.ofDays(1))).isEqualTo(duration);
    }

    @ParameterizedTest
    @ValueSource(strings = {"5", "-1s", "0.5ms", "366d", "PT5S"})
    void aBadDurationShowsHowToWriteOne(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> x(text).duration("x", Duration.ZERO))
                .withMessageContainingAll(text, "500ms");
    }

    @Test
    void aDurationTooLongForMillisecondsIsRefusedLikeAnyOther() {
        var settings = new Settings(
                Options.defaults().with("x", ChronoUnit.FOREVER.getDuration()).settings());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> settings.duration("x", Duration.ZERO))
                .withMessageContaining("up to 365d");
    }

    @Test
    void aDeadlineThatCouldNeverBeMetIsRefused() {
        assertThat(x("1ms").positiveDuration("x", Duration.ZERO)).isEqualTo(Duration.ofMillis(1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> x("0s").positiveDuration("x", Duration.ofSeconds(1)))
                .withMessageContaining("more than zero");
    }

    @Test
    void countsFlagsAndChoicesTakeNothingElse() {
        assertThat(x("10").count("x", 0, 1, 10)).isEqualTo(10);
        assertThat(x("true").flag("x")).isTrue();
        assertThat(x("b").choice("x", "a", "b")).isEqualTo("b");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> x("11").count("x", 0, 1, 10))
                .withMessageContaining("1 to 10");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> x("yes").flag("x"))
                .withMessageContaining("false, true");
    }

    @Test
    void anAbsentSettingHasItsDefault() {
        var none = new Settings(Map.of());
        assertThat(none.text("x")).isEmpty();
        assertThat(none.flag("x")).isFalse();
        assertThat(none.choice("x", "a", "b")).isEqualTo("a");
        assertThat(none.size("x", 7, 1, 9)).isEqualTo(7);
        assertThat(none.duration("x", Duration.ofSeconds(2))).hasSeconds(2);
    }

    @Test
    void anUnknownNameIsShownBesideTheKnownOnes() {
        x("1").requireKnown(List.of("x", "y"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> x("1").requireKnown(List.of("z", "y")))
                .withMessageContainingAll("unknown setting \"x\"", "y, z");
    }

    private static Settings x(String value) {
        return new Settings(Map.of("x", value));
    }
}
