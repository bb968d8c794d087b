package dev.sluice.tcp;

import dev.sluice.tls.Authorities;
import dev.sluice.tls.Certificates;
import dev.sluice.tls.OwnCertificate;
import dev.sluice.tls.OwnKeyManager;
import dev.sluice.tls.PeerTrustManager;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * One side's keys and trust at one moment, from PEM files or from the application.
 *
 * @param chain this side's own certificates; empty if it has none, or if the application's context holds them
 * @param authorities null without a {@code ca} file
 * @param nativeTls the same keys in netty-tcnative, where that can serve
 */
record TlsKeys(
        SSLContext context,
        List<X509Certificate> chain,
        @Nullable Authorities authorities,
        @Nullable NativeTls nativeTls) {
    static TlsKeys of(SSLContext context) {
        try {
            context.createSSLEngine();
            return new TlsKeys(context, List.of(), null, null);
        } catch (IllegalStateException e) {
            throw new IllegalArgumentException("the SSLContext is not initialised; call its init method first", e);
        }
    }

    static TlsKeys of(@Nullable OwnCertificate own, @Nullable Authorities authorities) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    own == null ? new KeyManager[0] : new KeyManager[] {new OwnKeyManager(own)},
                    authorities == null ? null : new TrustManager[] {new PeerTrustManager(authorities)},
                    null);
            return new TlsKeys(context, own == null ? List.of() : own.chain(), authorities, null);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("this JVM cannot set up TLS with cert, key and ca: " + e, e);
        }
    }

    TlsKeys with(Optional<NativeTls> faster) {
        return new TlsKeys(context, chain, authorities, faster.orElse(null));
    }

    @Nullable
    X509Certificate certificate() {
        return chain.isEmpty() ? null : chain.get(0);
    }

    /** Why the {@code ca} file shuts out the peer that shows this chain, if it does, starting with the peer's name. */
    Optional<String> bar(List<X509Certificate> theirs) {
        return Optional.ofNullable(authorities)
                .flatMap(file -> file.bar(theirs))
                .map(reason -> Certificates.describe(theirs.get(0)) + " " + reason);
    }
}
