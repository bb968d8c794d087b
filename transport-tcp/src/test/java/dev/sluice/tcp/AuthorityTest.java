package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.tcp.Authority.FLEET;
import static dev.sluice.tcp.Authority.STRANGER;
import static dev.sluice.tcp.Authority.current;
import static dev.sluice.tcp.Authority.expired;
import static dev.sluice.tcp.Authority.files;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Rig;
import dev.sluice.tls.TrustSettings;
import io.netty.pkitesting.X509Bundle;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An authority in the {@code ca} file vouches only while it is in date and its trust settings allow it. */
class AuthorityTest implements OverTls {
    private static final String REJECT_ALL = "3008a0060604551d2500";
    private static final X509Bundle HUB = FLEET.issue("hub");

    @Test
    void aHubRefusesTheClientsOfAnExpiredAuthority(Rig rig) throws IOException {
        Authority old = Authority.selfSigned(expired(current("Old CA")));
        Hub hub = rig.bind(
                rig.address(),
                TlsDirectory.of(rig, HUB, old.pem() + FLEET.pem()).options());

        Expect.failure(DENIED, () -> rig.connect(rig.address(), patient(old.member("web1"))));

        assertThat(firstDisconnect(hub)).contains("CN=web1", "\"CN=Old CA\" expired");
        assertThat(agent(rig, "web2").status().clients()).hasSize(1);
    }

    @Test
    void aClientRefusesTheHubOfAnExpiredAuthority(Rig rig) throws IOException {
        Authority old = Authority.selfSigned(expired(current("Old CA")));
        rig.bind(rig.address(), old.member("hub"));
        Options client = TlsDirectory.of(rig, FLEET.issue("web1"), old.pem()).options();

        assertThat(Expect.failure(DENIED, () -> rig.connect(rig.address(), client)))
                .hasMessageContainingAll("hub's certificate", "\"CN=Old CA\" expired");
    }

    @Test
    void anAuthorityThatWasReissuedWithItsKeyVouchesAgain(Rig rig) throws IOException {
        Authority old = Authority.selfSigned(expired(current("Site CA")));
        X509Bundle reissued = old.sign(current("Site CA")
                .setIsCertificateAuthority(true)
                .publicKey(old.bundle().getKeyPair().getPublic()));
        rig.bind(
                rig.address(),
                TlsDirectory.of(rig, HUB, old.pem() + reissued.getCertificatePEM())
                        .options());

        assertThat(rig.connect(rig.address(), patient(old.member("web1")))
                        .status()
                        .clients())
                .hasSize(1);
    }

    @Test
    void bothSidesRefuseARejectedAuthority(Rig rig) throws Exception {
        Hub hub = rig.bind(
                rig.address(),
                TlsDirectory.of(rig, HUB, trusted(STRANGER, REJECT_ALL) + FLEET.pem())
                        .options());
        Options client = TlsDirectory.of(rig, FLEET.issue("web1"), trusted(FLEET, REJECT_ALL))
                .options();

        Expect.failure(DENIED, () -> rig.connect(rig.address(), patient(STRANGER.member("web1"))));
        assertThat(firstDisconnect(hub)).contains("Stranger CA", "rejected");
        assertThat(Expect.failure(DENIED, () -> rig.connect(rig.address(), client)))
                .hasMessageContainingAll("Fleet CA", "rejected");
    }

    @Test
    void aRejectedIntermediateIsRefusedThoughItsRootIsTrusted(Rig rig) throws Exception {
        Authority site = FLEET.intermediate("Site CA");
        rig.bind(
                rig.address(),
                TlsDirectory.of(rig, HUB, FLEET.pem() + trusted(site, REJECT_ALL))
                        .options());

        assertThat(Expect.failure(DENIED, () -> rig.connect(rig.address(), patient(files(site.issue("web1"))))))
                .hasMessageContainingAll("Site CA", "rejected");
    }

    /** The settings are those that {@code openssl x509 -trustout} writes for the flag. */
    @ParameterizedTest
    @CsvSource({
        "none, '', true, true",
        "-setalias a, 30030c0161, true, true",
        "-addreject clientAuth, 300ca00a06082b06010505070302, false, true",
        "-addreject serverAuth, 300ca00a06082b06010505070301, true, false",
        "-addtrust clientAuth, 300c300a06082b06010505070302, true, false",
        "-addtrust emailProtection, 300c300a06082b06010505070304, false, false",
        "-addtrust anyExtendedKeyUsage, 300830060604551d2500, true, true"
    })
    void trustSettingsCountForEachPurpose(String flag, String hex, boolean clients, boolean hubs) throws Exception {
        byte[] settings = HexFormat.of().parseHex(hex);

        assertThat(TrustSettings.allow(TrustSettings.Purpose.CLIENT_AUTH, settings))
                .as(flag)
                .isEqualTo(clients);
        assertThat(TrustSettings.allow(TrustSettings.Purpose.SERVER_AUTH, settings))
                .as(flag)
                .isEqualTo(hubs);
    }

    private static String trusted(Authority authority, String settings) throws Exception {
        var der = new ByteArrayOutputStream();
        der.writeBytes(authority.bundle().getCertificate().getEncoded());
        der.writeBytes(HexFormat.of().parseHex(settings));
        return Authority.pem("TRUSTED CERTIFICATE", der.toByteArray());
    }

    private static String firstDisconnect(Hub hub) {
        Await.until("the hub drops the peer", () -> !hub.status().disconnects().isEmpty());
        return hub.status().disconnects().get(0).reason();
    }
}
