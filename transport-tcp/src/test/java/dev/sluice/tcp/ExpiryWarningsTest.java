package dev.sluice.tcp;

import static dev.sluice.tcp.Authority.FLEET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.Await;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.LogTap;
import dev.sluice.tls.OwnCertificate;
import io.netty.pkitesting.X509Bundle;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ExpiryWarningsTest implements OverTls {
    @Test
    void aRunningHubWarnsWhenItsCertificatesEndComesNear(Rig rig) {
        var log = new LogTap(rig);
        Instant end = Instant.now().plus(ExpiryWarnings.NOTICE).plusSeconds(2);

        rig.bind(rig.address(), Authority.files(FLEET.issue("hub", request -> request.notAfter(end))));

        Await.until("the hub warns", () -> !log.entries("\"CN=hub\" expires at").isEmpty());
        assertThat(log.entries("\"CN=Fleet CA\" expires at")).hasSize(1);
    }

    @Test
    void theWarningComesOnceADayAndAgainAtTheEnd() {
        Instant end = Instant.now().plus(Duration.ofDays(100));
        X509Bundle hub = FLEET.issue("hub", request -> request.notAfter(end));
        TlsKeys keys = TlsKeys.of(
                new OwnCertificate(
                        hub.getCertificatePathList().subList(0, 1),
                        hub.getKeyPair().getPrivate()),
                null);
        var warnings = new ExpiryWarnings(new HostPort("tls", "localhost", 7400), true, true);

        assertThat(warnings.due(keys, end.minus(Duration.ofDays(15)))).isEmpty();
        assertThat(warnings.due(keys, end.minus(Duration.ofHours(30)))).hasSize(1);
        assertThat(warnings.due(keys, end.minus(Duration.ofHours(7)))).isEmpty();
        assertThat(warnings.due(keys, end.minus(Duration.ofHours(5)))).hasSize(1);
        assertThat(warnings.due(keys, end.plusSeconds(1)))
                .singleElement()
                .asString()
                .contains("expired at");
    }
}
