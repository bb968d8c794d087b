package dev.sluice.tcp;

import static dev.sluice.tcp.Authority.FLEET;
import static dev.sluice.tcp.Authority.pem;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Options;
import dev.sluice.contract.Rig;
import dev.sluice.tls.Authorities;
import dev.sluice.tls.PemFile;
import dev.sluice.tls.TrustSettings;
import io.netty.pkitesting.CertificateBuilder.Algorithm;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PemFileTest implements OverTls {
    @ParameterizedTest
    @CsvSource({"rsa2048,RSA PRIVATE KEY", "ecp256,EC PRIVATE KEY", "ecp384,EC PRIVATE KEY", "ed25519,PRIVATE KEY"})
    void oneFileMayHoldAKeyInAnyUsualFormAndItsCertificate(Algorithm algorithm, String label, Rig rig)
            throws IOException {
        X509Bundle bundle = FLEET.issue("web1", request -> request.algorithm(algorithm));
        byte[] der = bundle.getKeyPair().getPrivate().getEncoded();
        if (!label.equals("PRIVATE KEY")) {
            der = PrivateKeyInfo.getInstance(der).getPrivateKey().getOctets();
        }
        String both = write(rig, "\uFEFFa comment\r\n" + pem(label, der) + bundle.getCertificatePEM());

        rig.hub("cert=" + both, "key=" + both);
        var clients = rig.bus("cert=" + both, "key=" + both).status().clients();
        assertThat(clients.get(0).sender().identity()).isEqualTo("web1");
    }

    @Test
    void aBadFileIsNamedWithItsFault(Rig rig) throws IOException {
        refused(rig, "cert", rig.directory().resolve("none.pem").toString(), "missing");
        refused(rig, "ca", rig.directory().toString(), "cannot be read");
        refused(rig, "ca", write(rig, ""), "BEGIN CERTIFICATE");
        refused(rig, "cert", write(rig, pem("CERTIFICATE", new byte[9])), "damaged");
        refused(rig, "key", hubOptions().settings().get("cert"), "BEGIN PRIVATE KEY");
        refused(rig, "key", write(rig, pem("ENCRYPTED PRIVATE KEY", new byte[9])), "encrypted");
        refused(rig, "key", clientOptions().settings().get("key"), "does not belong");
    }

    @Test
    void aCrlThatCannotBeReadIsRefusedRatherThanSkipped(Rig rig) throws IOException {
        String crl = FLEET.crl();
        byte[] der = Base64.getMimeDecoder().decode(crl.replaceAll("-----.*-----", ""));

        refused(rig, "ca", write(rig, FLEET.pem() + crl.substring(0, 99)), "-----END line is missing");
        refused(rig, "ca", write(rig, FLEET.pem() + crl.replace("-----", "\u2014")), "missing or damaged");
        refused(rig, "ca", write(rig, FLEET.pem() + new String(der, ISO_8859_1)), "DER");
        refused(rig, "ca", write(rig, FLEET.pem() + pem("X509 CRL", new byte[9])), "damaged CRL");
        refused(rig, "ca", write(rig, crl), "BEGIN CERTIFICATE");
    }

    @Test
    void blocksMayTouchOrBeIndentedAndThoseCommentedOutDoNotCount(Rig rig) throws IOException {
        String text = Authority.STRANGER.pem().replaceAll("(?m)^", "# ") + "\n"
                + FLEET.pem().strip() + FLEET.crl().indent(4);

        Authorities read = Authorities.read(new PemFile("ca", write(rig, text)), TrustSettings.Purpose.CLIENT_AUTH);

        assertThat(read.certificates()).containsExactly(FLEET.bundle().getCertificate());
        assertThat(read.crls()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"secp256k1", "brainpoolP256r1", "secp224r1"})
    void anUnsupportedCurveIsNamed(String curve, Rig rig) throws Exception {
        var generator = KeyPairGenerator.getInstance("EC", new BouncyCastleProvider());
        generator.initialize(new ECGenParameterSpec(curve));
        KeyPair pair = generator.generateKeyPair();
        X509Bundle bundle = FLEET.issue("hub", request -> request.publicKey(pair.getPublic()));
        String both = write(
                rig,
                bundle.getCertificatePEM()
                        + pem("PRIVATE KEY", pair.getPrivate().getEncoded()));

        refused(rig, hubOptions().with("cert", both).with("key", both), curve, "unsupported", "P-256");
    }

    @Test
    void settingsThatDoNotFitTogetherAreRefused(Rig rig) throws Exception {
        Options keysOnly = Options.defaults()
                .with("cert", hubOptions().settings().get("cert"))
                .with("key", hubOptions().settings().get("key"));

        refused(rig, FLEET.trust(), "certificate is missing");
        refused(rig, FLEET.trust().with("cert", "hub.pem"), "key is missing");
        refused(rig, keysOnly.with("clientAuth", "required"), "ca is missing");
        refused(rig, hubOptions().withSslContext(SSLContext.getDefault()), "one or the other");
        refused(rig, Options.defaults().withSslContext(SSLContext.getInstance("TLS")), "not initialised");
    }

    private void refused(Rig rig, String setting, String path, String fault) {
        refused(rig, hubOptions().with(setting, path), "the " + setting + " file", path, fault);
    }

    private static void refused(Rig rig, Options options, String... words) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bind(rig.address(), options))
                .withMessageContainingAll(words);
    }

    private static String write(Rig rig, String text) throws IOException {
        return Files.writeString(rig.directory().resolve("file.pem"), text).toString();
    }
}
