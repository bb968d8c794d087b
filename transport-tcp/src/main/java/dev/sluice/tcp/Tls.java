package dev.sluice.tcp;

import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.syntax.Settings;
import io.netty.channel.Channel;
import java.util.Optional;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** How one side speaks TLS at one address. Immutable. */
record Tls(HostPort address, TlsKeys keys, boolean hub, boolean verifiesClients) {
    static Tls forClient(HostPort address, TlsKeys keys) {
        return new Tls(address, keys, false, false);
    }

    static Tls forHub(HostPort address, Settings settings, Options options) {
        TlsKeys keys = TlsKeys.load(settings, options);
        boolean ownContext = options.sslContext().isPresent();
        if (!ownContext && keys.certificate() == null) {
            throw new IllegalArgumentException(
                    "the hub's certificate is missing for " + address + "; set cert and key, or pass an SSLContext");
        }
        boolean hasTrust = ownContext || settings.text("ca").isPresent();
        boolean verifies = settings.text("clientAuth").isEmpty()
                ? hasTrust
                : settings.choice("clientAuth", "required", "none").equals("required");
        if (verifies && !hasTrust) {
            throw new IllegalArgumentException(
                    "clientAuth is required but ca is missing; set it to the authority of the clients' certificates");
        }
        // No reason to refuse: the hub's other addresses may still be of use.
        Optional.ofNullable(keys.certificate())
                .flatMap(Certificates::outOfDate)
                .ifPresent(fault -> LoggerFactory.getLogger("dev.sluice.hub")
                        .warn("Clients will refuse {}: the certificate {}", address, fault));
        return new Tls(address, keys, true, verifies);
    }

    /** Puts TLS on a channel that has no handler yet. */
    void secure(Channel channel, Executor workers) {
        SSLEngine engine =
                hub ? keys.context().createSSLEngine() : keys.context().createSSLEngine(address.host(), address.port());
        engine.setUseClientMode(!hub);
        SSLParameters parameters = engine.getSSLParameters();
        // Earlier versions show the client's name to the network, and let a peer start a handshake over.
        parameters.setProtocols(new String[] {"TLSv1.3"});
        parameters.setNeedClientAuth(verifiesClients);
        parameters.setEndpointIdentificationAlgorithm(hub ? null : "HTTPS");
        engine.setSSLParameters(parameters);
        channel.pipeline()
                .addLast(
                        new SchemeCheck(address, hub),
                        new TlsHandler(channel, engine, workers),
                        new HandshakeWatch(this, engine));
    }

    /** The failure in plain words, or null if it is not one of TLS. */
    @Nullable
    SluiceException explain(Throwable cause) {
        return cause instanceof SSLException ? failures().explain(cause, keys.certificate()) : null;
    }

    TlsFailures failures() {
        return new TlsFailures(address, hub);
    }
}
