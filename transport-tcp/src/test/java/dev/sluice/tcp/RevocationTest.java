package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.contract.Payloads.numbered;
import static dev.sluice.tcp.Authority.FLEET;
import static dev.sluice.tcp.Authority.STRANGER;
import static dev.sluice.tcp.Authority.current;
import static dev.sluice.tcp.Authority.files;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.StateListener.State;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.LogTap;
import dev.sluice.tls.Authorities;
import dev.sluice.tls.Certificates;
import dev.sluice.tls.PemFile;
import dev.sluice.tls.TrustSettings;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.net.Socket;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class RevocationTest implements OverTls {
    private static final X509Bundle HUB = FLEET.issue("hub");
    private static final X509Bundle STOLEN = FLEET.issue("web1");

    @Test
    void aCrlEndsThatCertificatesConnectionsAndNoOthers(Rig rig) throws IOException {
        var log = new LogTap(rig);
        TlsDirectory files = TlsDirectory.of(rig, HUB, FLEET.pem());
        Hub hub = rig.bind(rig.address(), files.options());
        Bus namesake = agent(rig, "web1");
        Inbox inbox = namesake.inbox("*");
        rig.connect(rig.address(), patient(files(STOLEN))).inbox("*");

        files.write("ca", FLEET.pem() + FLEET.crl(STOLEN));

        Await.until("the log names it", () -> !log.entries("Ending connections").isEmpty());
        Await.until(
                "the client notices", () -> !log.entries("Lost the connection").isEmpty());
        Await.until(
                "only the other client is connected",
                () -> hub.status().clients().stream()
                                .mapToInt(client -> client.connections().size())
                                .sum()
                        == 2);
        assertThat(log.entries("Ending connections"))
                .singleElement()
                .asString()
                .contains(Certificates.describe(STOLEN.getCertificate()), "revoked");
        assertThat(denied(files(STOLEN), rig)).hasMessageContainingAll("CN=web1", "revoked");
        namesake.publish("a", numbered(1));
        assertThat(Await.event(inbox).tag()).isEqualTo("a");
        assertThat(log.entries("Lost the connection")).hasSize(1);
    }

    @Test
    void aClientThatOffersItsEarlierSessionIsRefusedToo(Rig rig) throws IOException {
        var log = new LogTap(rig);
        TlsDirectory files = TlsDirectory.of(rig, HUB, FLEET.pem());
        rig.bind(rig.address(), files.options());
        SSLContext caching =
                Authority.context(STOLEN, FLEET.trustManager()).sslContext().orElseThrow();
        Options client = patient(Options.defaults().withSslContext(caching));
        try (Socket socket = caching.getSocketFactory().createSocket("127.0.0.1", Ports.of(rig.address()))) {
            // The answer to a bad greeting comes after any session ticket.
            socket.getOutputStream().write("not a greeting".getBytes(ISO_8859_1));
            assertThat(socket.getInputStream().read()).isNotNegative();
        }
        rig.connect(rig.address(), client);

        files.write("ca", FLEET.pem() + FLEET.crl(STOLEN));
        Await.until(
                "the hub has the CRL", () -> !log.entries("Ending connections").isEmpty());

        assertThat(denied(client, rig)).hasMessageContaining("revoked");
    }

    @Test
    void aClientLeavesAndRefusesARevokedHub(Rig rig) throws IOException {
        rig.bind(rig.address(), files(HUB));
        TlsDirectory files = TlsDirectory.of(rig, FLEET.issue("web2"), FLEET.pem());
        var cut = new CompletableFuture<SluiceException>();
        rig.connect(rig.address(), files.options().withListener((state, cause) -> {
            if (state == State.DISCONNECTED) {
                cut.complete(cause);
            }
        }));

        files.write("ca", FLEET.crl(HUB) + FLEET.pem());

        assertThat(denied(files.options(), rig)).hasMessageContainingAll("hub's certificate \"CN=hub\"", "revoked");
        assertThat(Await.result(cut)).hasMessageContainingAll("hub's certificate \"CN=hub\"", "revoked");
    }

    @Test
    void aStaleCrlStillAppliesAndShutsOutNobodyElse(Rig rig) throws IOException {
        var log = new LogTap(rig);
        String stale = FLEET.crl(Instant.now().minus(Duration.ofDays(1)), STOLEN);
        rig.bind(rig.address(), TlsDirectory.of(rig, HUB, FLEET.pem() + stale).options());

        assertThat(denied(files(STOLEN), rig)).hasMessageContaining("revoked");
        assertThat(agent(rig, "web1").status().clients()).hasSize(1);
        assertThat(log.entries("was due for an update")).hasSize(1);
    }

    @Test
    void aCrlWithABadSignatureMakesTheFileBad(Rig rig) throws IOException {
        String forged = Authority.selfSigned(current("Fleet CA")).crl(STOLEN);
        Options options = TlsDirectory.of(rig, HUB, FLEET.pem() + forged).options();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bind(rig.address(), options))
                .withMessageContainingAll("the ca file", "signature", "Fleet CA");
    }

    @Test
    void aCrlCoversOnlyItsOwnAuthorityAndSeveralAddUp(Rig rig) throws IOException {
        X509Bundle sameSerial = STRANGER.issue(
                "web1", request -> request.serial(STOLEN.getCertificate().getSerialNumber()));
        Authorities file = read(rig, FLEET.pem() + STRANGER.pem() + FLEET.crl(STOLEN) + FLEET.crl(HUB));

        assertThat(file.bar(alone(STOLEN))).isPresent();
        assertThat(file.bar(alone(HUB))).isPresent();
        assertThat(file.bar(alone(sameSerial))).isEmpty();
    }

    @Test
    void aRevokedIntermediateShutsOutItsCertificatesWhoeverHoldsIt(Rig rig) throws IOException {
        Authority site = FLEET.intermediate("Site CA");
        Authority rack = site.intermediate("Rack CA");
        X509Bundle member = rack.issue("web1");
        String revoking = FLEET.pem() + FLEET.crl(site.bundle());

        assertThat(read(rig, revoking).bar(member.getCertificatePathList()).orElseThrow())
                .contains("Site CA", "revoked");
        assertThat(read(rig, revoking + rack.pem() + site.pem())
                        .bar(alone(member))
                        .orElseThrow())
                .contains("Site CA", "revoked");
        assertThat(read(rig, revoking + site.pem())
                        .bar(alone(FLEET.intermediate("Site CA").issue("web1"))))
                .isEmpty();
    }

    @Test
    void theCrlOfAnIntermediateAppliesThoughOnlyPeersShowThatAuthority(Rig rig) throws IOException {
        Authority site = FLEET.intermediate("Site CA");
        X509Bundle member = site.issue("web1");

        assertThat(read(rig, FLEET.pem() + site.crl(member)).bar(member.getCertificatePathList()))
                .isPresent();
    }

    private static List<X509Certificate> alone(X509Bundle bundle) {
        return List.of(bundle.getCertificate());
    }

    private static Authorities read(Rig rig, String ca) throws IOException {
        String path = TlsDirectory.of(rig, HUB, ca).path().resolve("ca").toString();
        return Authorities.read(new PemFile("ca", path), TrustSettings.Purpose.CLIENT_AUTH);
    }

    private SluiceException denied(Options client, Rig rig) {
        return Expect.failure(DENIED, () -> rig.connect(rig.address(), patient(client)));
    }
}
