package dev.sluice.tcp;

import static dev.sluice.tcp.Authority.FLEET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import io.netty.pkitesting.CertificateBuilder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    private static final String PASSWORD = "hunter2Xq";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tcp://me:%s@localhost:1",
                "tls://%s@localhost:1",
                "tls://me:%s?x@localhost:1",
                "tcp://localhost:%s",
                "tcp://localhost:1/%s",
                "tcp://localhost:1#%s",
                "tcp://localhost:1;password=%s",
                "tcp:me:%s@localhost:1",
                "tls://localhost:1?password=%s",
                "tls://localhost:1?ca=%s",
                "tls://localhost:1?key=%s",
                "tcp://localhost:1?io=%s"
            })
    void aPasswordInAnAddressIsNotRepeated(String form) {
        assertNotRepeated(PASSWORD, form.formatted(PASSWORD), Options.defaults());
    }

    @Test
    void aKeyOrPasswordInPlaceOfAFileIsNotRepeated() {
        String key = FLEET.issue("web1", CertificateBuilder::rsa2048).getPrivateKeyPEM();
        String line = key.lines().toList().get(1);
        for (String setting : List.of("cert", "key", "ca")) {
            for (String value :
                    List.of(key, key.replaceAll("\\R", " "), key.replaceAll("-.*-|\\s", ""), line, line + "\0")) {
                assertNotRepeated(
                        line.substring(0, 20),
                        "tls://localhost:1",
                        FLEET.member("hub").with(setting, value));
            }
            assertNotRepeated(PASSWORD, "tls://localhost:1", FLEET.member("hub").with(setting, PASSWORD));
        }
        assertThat(traceOf(
                        () -> Hub.bind("tls://localhost:1", FLEET.member("hub").with("key", key))))
                .contains("is PEM text; save it in a file");
    }

    @Test
    void valuesThatContradictEachOtherAreNotRepeated() {
        List<String> addresses = List.of("tcp://localhost:1?logSize=" + PASSWORD, "tcp://localhost:2?logSize=1MiB");
        assertThat(traceOf(() -> Hub.bind(addresses, Options.defaults())))
                .contains("logSize")
                .doesNotContain(PASSWORD);
    }

    private static void assertNotRepeated(String secret, String address, Options options) {
        assertThat(traceOf(() -> Bus.connect(address, options))).doesNotContain(secret);
        assertThat(traceOf(() -> Hub.bind(address, options))).doesNotContain(secret);
    }

    private static String traceOf(Executable call) {
        var trace = new StringWriter();
        assertThrows(IllegalArgumentException.class, call).printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }
}
