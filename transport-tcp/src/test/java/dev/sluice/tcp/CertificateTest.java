package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.SluiceException.Reason.PROTOCOL;
import static dev.sluice.contract.Payloads.numbered;
import static dev.sluice.tcp.Authority.FLEET;
import static dev.sluice.tcp.Authority.STRANGER;
import static dev.sluice.tcp.Authority.context;
import static dev.sluice.tcp.Authority.current;
import static dev.sluice.tcp.Authority.files;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.LogTap;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

class CertificateTest implements OverTls {
    @Test
    void anEventCarriesTheCertificatesNameBesideTheClaimedOne(Rig rig) {
        rig.hub();
        assertThat(senderWith(FLEET.member("web1").with("name", "db1"), rig))
                .isEqualTo(new Sender(Sender.Proof.CERTIFICATE, "web1", "db1"));
    }

    @Test
    void theNameIsTheCommonNameOrElseTheFirstDnsName(Rig rig) {
        rig.hub();
        X509Bundle odd = FLEET.issue("a,CN=root+é", request -> request);
        X509Bundle dnsOnly = FLEET.issue("x", request -> request.subject("O=Acme"));

        assertThat(senderWith(files(odd), rig).identity()).isEqualTo("a,CN=root+é");
        assertThat(senderWith(files(dnsOnly), rig).identity()).isEqualTo("localhost");
    }

    @Test
    void aCertificateWithoutAUsableNameIsRefused(Rig rig) {
        rig.hub();
        assertThat(denied(files(FLEET.sign(current("x").subject("O=Acme"))), rig))
                .hasMessageContaining("common name");
        assertThat(denied(FLEET.member("a\nb"), rig)).hasMessageContaining("control character");
    }

    @Test
    void anSslContextServesBothSidesAndAsksForClientCertificates(Rig rig) {
        rig.bind(rig.address(), context(FLEET.issue("hub", request -> request), FLEET.trustManager()));

        Options client = context(FLEET.issue("web1", request -> request), FLEET.trustManager());
        assertThat(senderWith(client, rig).identity()).isEqualTo("web1");
        assertThat(denied(FLEET.trust(), rig)).hasMessageContaining("missing");
    }

    @Test
    void aChainThroughAnIntermediateAuthorityIsTrusted(Rig rig) throws Exception {
        rig.hub();
        X509Bundle site = FLEET.sign(current("Site CA").setIsCertificateAuthority(true));
        assertThat(senderWith(files(current("web1").buildIssuedBy(site)), rig).identity())
                .isEqualTo("web1");
    }

    @Test
    void aHubThatAsksForNoCertificateVerifiesNobody(Rig rig) {
        rig.hub("clientAuth=none");
        assertThat(senderWith(FLEET.trust(), rig).proof()).isEqualTo(Sender.Proof.NONE);
        assertThat(senderWith(FLEET.member("web1"), rig).proof()).isEqualTo(Sender.Proof.NONE);
    }

    @Test
    void bothSidesNameAMissingClientCertificate(Rig rig) {
        bothSay("missing", FLEET.trust(), rig);
    }

    @Test
    void bothSidesNameAnExpiredClientCertificate(Rig rig) {
        bothSay("expired", files(FLEET.issue("web1", Authority::expired)), rig);
    }

    @Test
    void bothSidesNameAClientCertificateFromTheFuture(Rig rig) {
        Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
        bothSay("not valid", files(FLEET.issue("web1", request -> request.notBefore(tomorrow))), rig);
    }

    @Test
    void bothSidesNameAnUntrustedClientCertificate(Rig rig) {
        var log = new LogTap(rig);
        X509Bundle stranger = STRANGER.issue("web1", request -> request.serial(BigInteger.valueOf(0xABC)));

        bothSay("untrusted", files(stranger), rig);

        Await.until("the hub's log names it", () -> log.text().contains("\"CN=web1\" (serial 0ABC) is untrusted"));
    }

    @Test
    void aClientNamesAnExpiredHubCertificate(Rig rig) {
        rig.bind(rig.address(), files(FLEET.issue("hub", Authority::expired)));
        assertThat(denied(clientOptions(), rig)).hasMessageContainingAll("hub's certificate", "expired");
    }

    @Test
    void aClientNamesAnUntrustedHubCertificateEvenWithInsecure(Rig rig) {
        rig.bind(rig.address(), STRANGER.member("hub"));
        for (Options client : List.of(clientOptions().with("insecure", "true"), Options.defaults())) {
            assertThat(denied(client, rig)).hasMessageContainingAll("hub's certificate", "untrusted");
        }
    }

    @Test
    void aClientChecksTheHubsHostName(Rig rig) {
        rig.bind(rig.address(), files(FLEET.sign(current("hub").addSanDnsName("elsewhere.example"))));
        Options viaContext = context(FLEET.issue("web1", request -> request), FLEET.trustManager());
        for (Options client : List.of(clientOptions(), viaContext)) {
            assertThat(denied(client, rig)).hasMessageContainingAll("not for the host \"127.0.0.1\"");
        }
    }

    @Test
    void aHostNameThatNoCertificateCanCoverIsNotBlamedOnTheAuthority(Rig rig) throws IOException {
        rig.hub();
        // No resolver knows such a name, so the socket goes to loopback and only TLS is told the name.
        var target = new HostPort("tls", "hub_1", Ports.of(rig.address()));
        Socket plain = rig.closeLater(new Socket(InetAddress.getLoopbackAddress(), target.port()));
        var secured = (SSLSocket)
                rawTls().orElseThrow().getSocketFactory().createSocket(plain, target.host(), target.port(), true);
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secured.setSSLParameters(parameters);

        SSLException failure = assertThrows(SSLException.class, secured::startHandshake);

        assertThat(new TlsFailures(target, false).explain(failure, null))
                .hasMessageContainingAll("\"hub_1\"", "letters, digits and hyphens")
                .hasMessageNotContaining("untrusted");
    }

    @Test
    void aPinnedCertificateStillExpires(Rig rig) throws Exception {
        Options pinned = files(Authority.expired(current("web1"))
                .setIsCertificateAuthority(true)
                .buildSelfSigned());
        rig.hub("ca=" + pinned.settings().get("cert"));
        assertThat(denied(pinned, rig)).hasMessageContaining("expired");
    }

    @Test
    void tcpAgainstATlsHubIsToldTheScheme(Rig rig) {
        Hub hub = rig.hub();
        String wrong = rig.address().replace("tls:", "tcp:");
        assertThat(Expect.failure(PROTOCOL, () -> rig.connect(wrong, patient(Options.defaults()))))
                .hasMessageContaining("tls://");
        awaitDisconnect(hub, "tls://");
    }

    @Test
    void tlsAgainstAPlainHubIsToldTheScheme(Rig rig) {
        Hub hub = rig.bind(rig.address().replace("tls:", "tcp:"), Options.defaults());
        assertThat(Expect.failure(PROTOCOL, rig::bus)).hasMessageContaining("tcp://");
        awaitDisconnect(hub, "scheme");
    }

    private void bothSay(String word, Options client, Rig rig) {
        Hub hub = rig.hub();
        assertThat(denied(client, rig)).hasMessageContainingAll("client's certificate", word);
        awaitDisconnect(hub, word);
        assertThat(senderWith(clientOptions(), rig).identity()).isEqualTo("client");
    }

    private SluiceException denied(Options client, Rig rig) {
        return Expect.failure(DENIED, () -> rig.connect(rig.address(), patient(client)));
    }

    private Sender senderWith(Options client, Rig rig) {
        Bus bus = rig.connect(rig.address(), patient(client));
        Inbox inbox = bus.inbox("*");
        bus.publish("a", numbered(1));
        return Await.event(inbox).sender();
    }

    private static void awaitDisconnect(Hub hub, String word) {
        Await.until("the hub drops the peer", () -> !hub.status().disconnects().isEmpty());
        assertThat(hub.status().disconnects().get(0).reason()).contains(word);
    }
}
