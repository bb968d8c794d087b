package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import io.nats.client.NKey;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.Test;

/** Credentials and TLS. */
class SecurityTest extends WithServer {
    private static final String SECRET = "Hunter2 \"Hunter2\"";

    @Test
    void aPassword() throws IOException {
        server.start("authorization { user: web, password: '" + SECRET + "' }");

        works("user=web", "passwordFile=" + file(SECRET + "\n"));
        isRefused("user=web", "passwordFile=" + file("Hunter2Wrong"));
        isRefused();
    }

    @Test
    void aToken() throws IOException {
        server.start("authorization { token: '" + SECRET + "' }");

        works("tokenFile=" + file(SECRET));
        isRefused("tokenFile=" + file("Hunter2Wrong"));
    }

    @Test
    void anNkey() throws Exception {
        NKey user = NKey.createUser(null);
        server.start("authorization { users: [{nkey: " + name(user) + "}] }");

        works("nkey=" + file(new String(user.getSeed()) + "\n"));
        isRefused("nkey=" + file(new String(NKey.createUser(null).getSeed())));
        String broken = file("SUHunter2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bus("nkey=" + broken))
                .withMessageContaining("seed")
                .withNoCause();
    }

    @Test
    void aCredsFile() throws Exception {
        NKey operator = NKey.createOperator(null);
        NKey system = NKey.createAccount(null);
        NKey account = NKey.createAccount(null);
        String unlimited = "\"subs\":-1,\"data\":-1,\"payload\":-1";
        String limits = ",\"limits\":{" + unlimited
                + ",\"conn\":-1,\"disk_storage\":-1,\"mem_storage\":-1,\"streams\":-1,\"consumer\":-1}";
        server.start(
                "operator: \"%s\"\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: { %s: \"%s\", %s: \"%s\" }"
                        .formatted(
                                jwt(operator, operator, "operator", ""),
                                name(system),
                                name(system),
                                jwt(operator, system, "account", ""),
                                name(account),
                                jwt(operator, account, "account", limits)));

        works("creds=" + creds(account, "," + unlimited));
        isRefused("creds=" + creds(NKey.createAccount(null), "," + unlimited));
    }

    @Test
    void tlsChecksBothSidesAndTheHostName() throws Exception {
        X509Bundle authority =
                certificate("Fleet CA").setIsCertificateAuthority(true).buildSelfSigned();
        X509Bundle stranger =
                certificate("Other CA").setIsCertificateAuthority(true).buildSelfSigned();
        X509Bundle node = certificate("n1").addSanDnsName("localhost").buildIssuedBy(authority);
        X509Bundle client = certificate("web01").buildIssuedBy(authority);
        String ca = file(authority.getCertificatePEM());
        server.start("tls { cert_file: \"%s\", key_file: \"%s\", ca_file: \"%s\", verify: true, timeout: 30 }"
                .formatted(file(node.getCertificatePEM()), file(node.getPrivateKeyPEM()), ca));
        String named = server.address().replace("127.0.0.1", "localhost");
        Options trusting = rig.clientOptions("ca=" + ca);
        Options member =
                trusting.with("cert", file(client.getCertificatePEM())).with("key", file(client.getPrivateKeyPEM()));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                client.toKeyManagerFactory().getKeyManagers(), new TrustManager[] {authority.toTrustManager()}, null);
        Options mistrusting = member.with("ca", file(stranger.getCertificatePEM()));

        for (Options options : List.of(member, rig.clientOptions().withSslContext(context))) {
            Await.result(rig.connect(named, options).publishWithReceipt("a", Payloads.numbered(0)));
            assertThat(Expect.failure(Reason.DENIED, () -> rig.connect(server.address(), options)))
                    .hasMessageContainingAll("127.0.0.1", "names this host");
        }
        assertThat(Expect.failure(Reason.DENIED, () -> rig.connect(named, mistrusting)))
                .hasMessageContaining("authority");
        assertThatThrownBy(() -> rig.connect(named, trusting))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("cert");
        assertThat(Expect.failure(Reason.PROTOCOL, rig::bus)).hasMessageContaining("requires TLS");
    }

    @Test
    void aClientThatWantsTlsNeverDoesWithout() {
        server.start("");

        assertThat(Expect.failure(Reason.PROTOCOL, () -> rig.bus("tls=true"))).hasMessageContaining("offers no TLS");
    }

    private void works(String... settings) {
        Await.result(rig.bus(settings).publishWithReceipt("a", Payloads.numbered(0)));
    }

    private void isRefused(String... settings) {
        assertThat(Expect.failure(Reason.DENIED, () -> rig.bus(settings)))
                .hasMessageContainingAll("refused the credentials", "creds")
                .hasMessageNotContaining("Hunter2")
                .hasNoCause();
    }

    private String creds(NKey account, String claims) throws Exception {
        NKey user = NKey.createUser(null);
        return file("""
                -----BEGIN NATS USER JWT-----
                %s
                ------END NATS USER JWT------

                -----BEGIN USER NKEY SEED-----
                %s
                ------END USER NKEY SEED------
                """.formatted(jwt(account, user, "user", claims), new String(user.getSeed())));
    }

    private static String jwt(NKey issuer, NKey subject, String type, String claims) throws Exception {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String body = "{\"iss\":\"%s\",\"sub\":\"%s\",\"nats\":{\"type\":\"%s\",\"version\":2%s}}"
                .formatted(name(issuer), name(subject), type, claims);
        String signed = base64.encodeToString("{\"typ\":\"JWT\",\"alg\":\"ed25519-nkey\"}".getBytes(UTF_8)) + "."
                + base64.encodeToString(body.getBytes(UTF_8));
        return signed + "." + base64.encodeToString(issuer.sign(signed.getBytes(UTF_8)));
    }

    private static String name(NKey key) throws Exception {
        return new String(key.getPublicKey());
    }

    private static CertificateBuilder certificate(String name) {
        return new CertificateBuilder()
                .subject("CN=" + name)
                .notBefore(Instant.now().minus(Duration.ofDays(1)))
                .notAfter(Instant.now().plus(Duration.ofDays(1)));
    }
}
