package dev.sluice.tcp;

import dev.sluice.Options;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import javax.naming.ldap.Rdn;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority for tests. Its PEM files are deleted when the JVM exits. */
final class Authority {
    /** The one that hubs and clients trust. */
    static final Authority FLEET = new Authority("Fleet CA");

    static final Authority STRANGER = new Authority("Stranger CA");

    private final X509Bundle root;
    private final String rootFile;
    private final Map<String, Options> issued = new ConcurrentHashMap<>();

    private Authority(String name) {
        this(unchecked(() -> current(name).setIsCertificateAuthority(true).buildSelfSigned()));
    }

    private Authority(X509Bundle root) {
        this.root = root;
        rootFile = path(root::toTempRootCertPem);
    }

    static Authority selfSigned(CertificateBuilder request) {
        return new Authority(
                unchecked(() -> request.setIsCertificateAuthority(true).buildSelfSigned()));
    }

    Authority intermediate(String name) {
        return new Authority(sign(current(name).setIsCertificateAuthority(true)));
    }

    X509Bundle bundle() {
        return root;
    }

    String pem() {
        return root.getCertificatePEM();
    }

    /** A CRL in PEM form that is good for a day. */
    String crl(X509Bundle... revoked) {
        return crl(Instant.now().plus(Duration.ofDays(1)), revoked);
    }

    String crl(Instant nextUpdate, X509Bundle... revoked) {
        Date issued = Date.from(nextUpdate.minus(Duration.ofDays(2)));
        var list = new JcaX509v2CRLBuilder(root.getCertificate(), issued).setNextUpdate(Date.from(nextUpdate));
        for (X509Bundle bundle : revoked) {
            list.addCRLEntry(bundle.getCertificate().getSerialNumber(), issued, CRLReason.keyCompromise);
        }
        var signer = new JcaContentSignerBuilder("SHA256withECDSA");
        return pem("X509 CRL", unchecked(() -> list.build(
                        signer.build(root.getKeyPair().getPrivate()))
                .getEncoded()));
    }

    static String pem(String label, byte[] der) {
        return "-----BEGIN " + label + "-----\r\n" + Base64.getMimeEncoder().encodeToString(der) + "\r\n-----END "
                + label + "-----\r\n";
    }

    /** Settings that trust this authority and show no certificate. */
    Options trust() {
        return Options.defaults().with("ca", rootFile);
    }

    /** Settings that show a certificate of this name, good for loopback, and trust {@link #FLEET}. */
    Options member(String name) {
        return issued.computeIfAbsent(name, absent -> files(issue(name, UnaryOperator.identity())));
    }

    /** A certificate that is good for loopback unless the change spoils it. */
    X509Bundle issue(String name, UnaryOperator<CertificateBuilder> change) {
        return sign(change.apply(current(name)
                .addSanDnsName("localhost")
                .addSanIpAddress("127.0.0.1")
                .addSanIpAddress("::1")));
    }

    X509Bundle issue(String name) {
        return issue(name, UnaryOperator.identity());
    }

    X509Bundle sign(CertificateBuilder request) {
        return unchecked(() -> request.buildIssuedBy(root));
    }

    TrustManager trustManager() {
        return root.toTrustManager();
    }

    /** Settings that show this certificate and trust {@link #FLEET}. */
    static Options files(X509Bundle bundle) {
        return FLEET.trust()
                .with("cert", path(bundle::toTempCertChainPem))
                .with("key", path(bundle::toTempPrivateKeyPem));
    }

    static Options context(X509Bundle bundle, TrustManager trust) {
        return unchecked(() -> {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(bundle.toKeyManagerFactory().getKeyManagers(), new TrustManager[] {trust}, null);
            return Options.defaults().withSslContext(context);
        });
    }

    static CertificateBuilder current(String name) {
        return new CertificateBuilder()
                .subject("CN=" + Rdn.escapeValue(name))
                .notBefore(Instant.now().minus(Duration.ofDays(2)))
                .notAfter(Instant.now().plus(Duration.ofDays(2)));
    }

    static CertificateBuilder expired(CertificateBuilder request) {
        return request.notAfter(Instant.now().minus(Duration.ofDays(1)));
    }

    private static String path(Callable<File> writer) {
        File file = unchecked(writer);
        file.deleteOnExit();
        return file.getPath();
    }

    private static <T> T unchecked(Callable<T> step) {
        try {
            return step.call();
        } catch (Exception e) {
            throw new AssertionError("could not make a test certificate", e);
        }
    }
}
