package dev.sluice.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unix:/run/user@1000/bus?token=hunter2 | unix:/run/user@1000/bus
            unix:bus                              | unix:bus
            salt:///var/run/salt                  | salt:///var/run/salt
            /run/acme/bus                         | /run/acme/bus
            127.0.0.1:7400                        | 127.0.0.1:7400
            tls://[::1]:7400/?name=a@b            | tls://[::1]:7400/
            x://a:1,b:2                           | x://a:1,b:2
            tcp://me:hunter2@host:1               | tcp://***@host:1
            tcp://hunter2@host:1                  | tcp://***@host:1
            tcp://me:hun/t@er2@host:1             | tcp://***@host:1
            tcp://hun?ter2@host:1                 | tcp://***
            tcp:me:hunter2@host:1                 | ***@host:1
            tcp:/me:hunter2@host:1                | tcp:***@host:1
            tcp//me:hunter2@host:1                | ***@host:1
            me:hunter2@host:1                     | ***@host:1
            tcp://host:hunter2                    | tcp://host:***
            tcp://host:12hunter                   | tcp://host:***
            tcp://host:1/hunter2                  | tcp://host:1/***
            unix:/bus&token=hunter2               | unix:/bus&token=***
            hunter2                               | ***
            """)
    void anAddressKeepsOnlyItsSchemeAndPlace(String address, String shown) {
        assertThat(Secrets.redact(address)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "yes", "64MB", "-1", "1,5 GiB", "30 seconds", "Prefixed", "prefxied"})
    void aValueOfAnInnocentShapeIsShown(String value) {
        assertThat(Secrets.quoteValue(value, List.of("bare", "prefixed"))).isEqualTo('"' + value + '"');
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2", "swordfish", "4f9a0c77e1", "bare&token=abc"})
    void anyOtherValueIsDescribedByItsLength(String value) {
        assertThat(Secrets.quoteValue(value, List.of("bare", "prefixed")))
                .isEqualTo("(" + value.length() + " characters, not shown)");
    }

    @Test
    void aNameIsShownIfItIsMadeOfWordsOrIsNearlyRight() {
        assertThat(List.of("password", "max_event_size", "keyStore", "LOGSIZE"))
                .allMatch(name -> Secrets.quoteName(name, List.of("logSize")).contains(name));
        assertThat(List.of("hunter2", "cGFzcZdvcmQ", "correcthorsebattery"))
                .noneMatch(name -> Secrets.quoteName(name, List.of("logSize")).contains(name));
    }

    @Test
    void aFilesNameIsShownButNotAKeyInItsPlace() {
        assertThat(List.of("hub.key", "/etc/acme/key", "../my keys/hub"))
                .allMatch(path -> Secrets.quotePath(path).contains(path));
        assertThat(List.of("hunter2", "-----BEGIN PRIVATE KEY-----\nMIGH/a.b", "/9j+MIGHAgEA=="))
                .allMatch(path -> Secrets.quotePath(path).endsWith("not shown)"));
    }

    @Test
    void parsedAddressesAndSettingsPrintWithoutSecrets() {
        Address address = Address.parse("x://me:hunter2@host:1?token=hunter2", Map.of());

        assertThat(address).hasToString("x://***@host:1");
        assertThat(address.settings()).hasToString("Settings[\"token\"]");
        assertThat(address.location()).isEqualTo("//me:hunter2@host:1");
    }
}
