package dev.sluice.tls;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** Has the JDK check a peer against those authorities that are usable now, and names the one it refuses. Thread-safe. */
public final class PeerTrustManager extends X509ExtendedTrustManager {
    private final Authorities authorities;
    private List<X509Certificate> anchors = List.of();
    private @Nullable X509ExtendedTrustManager jdk;

    public PeerTrustManager(Authorities authorities) {
        this.authorities = authorities;
    }

    /** A revoked client passes here and is refused just after the handshake, when the hub can tell it why. */
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        try {
            jdk().checkClientTrusted(chain, type, engine);
        } catch (CertificateException e) {
            throw refusal(List.of(chain), e);
        }
    }

    /** A revoked hub is refused here, before the client has shown or sent it anything. */
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkServer(chain, () -> jdk().checkServerTrusted(chain, type, engine));
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        throw unsupported();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkServer(chain, () -> jdk().checkServerTrusted(chain, type, socket));
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        throw unsupported();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        throw unsupported();
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authorities.usable().toArray(X509Certificate[]::new);
    }

    private void checkServer(X509Certificate[] chain, Check check) throws CertificateException {
        Optional<String> bar = authorities.bar(List.of(chain));
        if (bar.isPresent()) {
            throw new Refusal(chain[0], bar.get(), null);
        }
        try {
            check.run();
        } catch (CertificateException e) {
            throw refusal(List.of(chain), e);
        }
    }

    private interface Check {
        void run() throws CertificateException;
    }

    private static CertificateException unsupported() {
        return new CertificateException("this trust manager serves only an SSLEngine or a client's socket");
    }

    private Refusal refusal(List<X509Certificate> chain, CertificateException cause) {
        return new Refusal(
                chain.get(0),
                authorities.bar(chain).or(() -> authorities.lapse(chain)).orElse(null),
                cause);
    }

    private synchronized X509ExtendedTrustManager jdk() throws CertificateException {
        List<X509Certificate> usable = authorities.usable();
        if (usable.isEmpty()) {
            throw new CertificateException("every authority in the ca file is out of date, revoked or rejected");
        }
        X509ExtendedTrustManager manager = jdk != null && usable.equals(anchors) ? jdk : trusting(usable);
        jdk = manager;
        anchors = usable;
        return manager;
    }

    private static X509ExtendedTrustManager trusting(List<X509Certificate> anchors) throws CertificateException {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (X509Certificate anchor : anchors) {
                store.setCertificateEntry("ca" + store.size(), anchor);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(store);
            return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw new CertificateException("this JVM cannot use the ca file", e);
        }
    }

    /** Carries the refused certificate's name through the JDK's handshake, to whoever explains the failure. */
    public static final class Refusal extends CertificateException {
        private static final long serialVersionUID = 1;

        public final String certificate;

        /** A clause that follows the name, or null if the cause says it. */
        public final @Nullable String reason;

        private Refusal(X509Certificate refused, @Nullable String reason, @Nullable CertificateException cause) {
            super(Certificates.describe(refused) + " is refused", cause);
            this.certificate = Certificates.describe(refused);
            this.reason = reason;
        }
    }
}
