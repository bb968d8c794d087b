package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Expect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "nats:127.0.0.1|nats://HOST:PORT",
                "nats://127.0.0.1:4222,|nats://HOST:PORT",
                "nats://127.0.0.1:70000|1 to 65535",
                "nats://me:Hunter2Hunter2@127.0.0.1:4222|passwordFile",
                "nats://127.0.0.1:1?stream=a.b|letters, digits",
                "nats://127.0.0.1:1?replicas=6|1 to 5",
                "nats://127.0.0.1:1?password=Hunter2Hunter2|unknown setting",
                "nats://127.0.0.1:1?tokenFile=Hunter2Hunter2|is missing",
                "nats://127.0.0.1:1?user=me|passwordFile",
                "nats://127.0.0.1:1?cert=a.pem|cert and key",
                "nats://127.0.0.1:1?ca=a.pem&tls=false|tls is false"
            })
    void aMistakeIsNamedAndNoSecretIsRepeated(String address, String remedy) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Bus.connect(address))
                .withMessageContaining(remedy)
                .withMessageNotContaining("Hunter2")
                .withNoCause();
    }

    @Test
    void theServerIsNatsOwn() {
        assertThat(Expect.failure(Reason.UNSUPPORTED, () -> Hub.bind("nats://127.0.0.1:1")))
                .hasMessageContaining("nats-server");
    }
}
