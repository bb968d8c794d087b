package dev.sluice.tcp;

import dev.sluice.tls.Authorities;
import dev.sluice.tls.OwnCertificate;
import dev.sluice.tls.OwnKeyManager;
import dev.sluice.tls.PeerTrustManager;
import io.netty.channel.Channel;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.OpenSslSessionContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One side's keys in netty-tcnative, which encrypts faster than the JDK. Its BoringSSL can neither use nor check an EdDSA
 * or P-521 key, so it serves only connections on which both sides' keys are known to fit. Thread-safe.
 */
final class NativeTls {
    /** The ALPN name by which a client says that its key fits. No hub selects it. */
    static final String OFFER = "sluice-native";

    private static final int LARGEST_CURVE_BITS = 384;

    private final SslContext context;

    private NativeTls(SslContextBuilder builder, @Nullable Authorities authorities) throws SSLException {
        if (authorities != null) {
            builder.trustManager(new PeerTrustManager(authorities));
        }
        context = builder.sslProvider(SslProvider.OPENSSL).protocols("TLSv1.3").build();
        ((OpenSslSessionContext) context.sessionContext()).setSessionCacheEnabled(false);
    }

    /** Empty if the application has no netty-tcnative, or if the key does not fit. */
    static Optional<NativeTls> forHub(@Nullable OwnCertificate own, @Nullable Authorities authorities) {
        if (own == null || !OpenSsl.isAvailable() || !fits(own.chain().get(0))) {
            return Optional.empty();
        }
        return build(SslContextBuilder.forServer(own.key(), own.chain()), authorities);
    }

    /** Empty as for a hub, and also if an authority's key does not fit, since the hub's is then likely not to. */
    static Optional<NativeTls> forClient(@Nullable OwnCertificate own, @Nullable Authorities authorities) {
        if (!OpenSsl.isAvailable()
                || (own != null && !fits(own.chain().get(0)))
                || (authorities != null && !authorities.usable().stream().allMatch(NativeTls::fits))) {
            return Optional.empty();
        }
        SslContextBuilder builder = SslContextBuilder.forClient()
                .endpointIdentificationAlgorithm("HTTPS")
                .applicationProtocolConfig(new ApplicationProtocolConfig(
                        ApplicationProtocolConfig.Protocol.ALPN,
                        ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                        ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                        OFFER));
        return build(own == null ? builder : builder.keyManager(new OwnKeyManager(own)), authorities);
    }

    /** An engine that Netty makes for a handler takes several records at once, which one from {@code newEngine} does not. */
    SSLEngine newEngine(Channel channel, HostPort address) {
        return context.isServer()
                ? context.newHandler(channel.alloc()).engine()
                : context.newHandler(channel.alloc(), address.host(), address.port())
                        .engine();
    }

    private static Optional<NativeTls> build(SslContextBuilder builder, @Nullable Authorities authorities) {
        try {
            return Optional.of(new NativeTls(builder, authorities));
        } catch (SSLException refusedKeys) {
            // The JDK has taken the same keys, and serves in its place.
            return Optional.empty();
        }
    }

    private static boolean fits(X509Certificate certificate) {
        PublicKey key = certificate.getPublicKey();
        return key instanceof ECPublicKey curved
                ? curved.getParams().getCurve().getField().getFieldSize() <= LARGEST_CURVE_BITS
                : key.getAlgorithm().equals("RSA");
    }
}
