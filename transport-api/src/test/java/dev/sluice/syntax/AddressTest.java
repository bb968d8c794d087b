package dev.sluice.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource({
        "unix:/run/acme/bus, unix, /run/acme/bus",
        "TCP://[::1]:7400?, tcp, //[::1]:7400",
        "unix:/a b+c&d=é, unix, /a b+c&d=é",
        "unix:/100%25/why%3F/%C3%A9?io=nio, unix, /100%/why?/é"
    })
    void itSplitsIntoSchemeAndLocationAndPrintsAsItParses(String text, String scheme, String location) {
        Address address = parse(text);
        assertThat(address.scheme()).isEqualTo(scheme);
        assertThat(address.location()).isEqualTo(location);
        assertThat(parse(address.toString())).isEqualTo(new Address(scheme, location, new Settings(Map.of())));
    }

    @Test
    void valuesAreDecodedAfterSplitting() {
        assertThat(parse("unix:/b?name=a%26b=c+d&&ca=").settings().values())
                .isEqualTo(Map.of("name", "a&b=c+d", "ca", ""));
    }

    @Test
    void theAddressWinsOverTheOptions() {
        Options options =
                Options.defaults().with("io", "epoll").with("sndbuf", 8192).with("hold", Duration.ofSeconds(3));

        Settings settings = Address.parse("unix:/b?io=nio", options.settings()).settings();

        assertThat(settings.text("io")).contains("nio");
        assertThat(settings.size("sndbuf", 0, 0, 1 << 20)).isEqualTo(8192);
        assertThat(settings.duration("hold", Duration.ZERO)).hasSeconds(3);
    }

    @ParameterizedTest
    @CsvSource({
        "'', no scheme",
        "/run/acme/bus, no scheme",
        "127.0.0.1:7400, no scheme",
        "unix:/b?lazy, name=value",
        "unix:/b?=1, name=value",
        "unix:/b?io=nio&io=nio, \"io\" twice",
        "unix:/100%, %25",
        "unix:/a%-0, %25",
        "unix:/a%FF, not UTF-8",
        "unix:/b?name=%zz, %25"
    })
    void aMistakeIsNamed(String text, String message) {
        assertThatIllegalArgumentException().isThrownBy(() -> parse(text)).withMessageContaining(message);
    }

    @Test
    void aSchemeWithoutATransportNamesTheRemedy() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Bus.connect("absent:/b"))
                .withMessageContainingAll("\"absent\"", "dependency");
    }

    @Test
    void aShortDurationDoesNotBecomeZero() {
        assertThat(Options.defaults().with("hold", Duration.ofNanos(1)).settings())
                .containsEntry("hold", "1ms");
    }

    @Test
    void aHubNeedsAnAddress() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hub.bind(List.of(), Options.defaults()))
                .withMessageContaining("at least one address");
    }

    private static Address parse(String text) {
        return Address.parse(text, Map.of());
    }
}
