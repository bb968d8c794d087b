package dev.sluice.tcp;

import dev.sluice.Options;
import dev.sluice.syntax.Settings;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * One side's keys and trust, from PEM files or from the application.
 *
 * @param certificate this side's own; null if it has none, or if the application's context holds it
 */
record TlsKeys(SSLContext context, @Nullable X509Certificate certificate) {
    static TlsKeys load(Settings settings, Options options) {
        Optional<PemFile> cert = file(settings, "cert");
        Optional<PemFile> key = file(settings, "key");
        Optional<PemFile> ca = file(settings, "ca");
        if (options.sslContext().isPresent()) {
            if (Stream.of(cert, key, ca).anyMatch(Optional::isPresent)) {
                throw new IllegalArgumentException(
                        "both an SSLContext and cert, key or ca are set; use one or the other");
            }
            return new TlsKeys(initialised(options.sslContext().get()), null);
        }
        if (cert.isPresent() != key.isPresent()) {
            throw new IllegalArgumentException((cert.isPresent() ? "cert is set but key" : "key is set but cert")
                    + " is missing; set both, to the same file if it holds both");
        }
        List<X509Certificate> chain = cert.map(PemFile::certificates).orElse(List.of());
        KeyManager[] keys = key.stream()
                .map(file ->
                        new OneCertificate(chain, file.privateKey(chain.get(0).getPublicKey())))
                .toArray(KeyManager[]::new);
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, ca.isPresent() ? trusting(ca.get().certificates()) : null, null);
            return new TlsKeys(context, chain.isEmpty() ? null : chain.get(0));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("this JVM cannot set up TLS with cert, key and ca: " + e, e);
        }
    }

    private static Optional<PemFile> file(Settings settings, String name) {
        return settings.text(name).map(path -> new PemFile(name, path));
    }

    private static SSLContext initialised(SSLContext context) {
        try {
            context.createSSLEngine();
            return context;
        } catch (IllegalStateException e) {
            throw new IllegalArgumentException("the SSLContext is not initialised; call its init method first", e);
        }
    }

    private static TrustManager[] trusting(List<X509Certificate> authorities)
            throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry("ca" + store.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return factory.getTrustManagers();
    }
}
