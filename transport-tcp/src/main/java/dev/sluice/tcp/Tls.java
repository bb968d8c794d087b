package dev.sluice.tcp;

import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.syntax.Settings;
import dev.sluice.tls.TrustSettings;
import io.netty.channel.Channel;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How one side speaks TLS at one address. Thread-safe. */
final class Tls {
    private final HostPort address;
    private final KeySource source;
    private final boolean hub;
    private final boolean verifiesPeers;
    private final TlsFailures failures;
    private final ExpiryWarnings warnings;
    private final OpenConnections connections = new OpenConnections();
    private final Logger log;

    private Tls(HostPort address, KeySource source, boolean hub, boolean verifiesPeers) {
        this.address = address;
        this.source = source;
        this.hub = hub;
        this.verifiesPeers = verifiesPeers;
        this.failures = new TlsFailures(address, hub);
        this.warnings = new ExpiryWarnings(address, hub, verifiesPeers);
        this.log = LoggerFactory.getLogger(hub ? "dev.sluice.hub" : "dev.sluice.client");
    }

    static Tls forClient(HostPort address, Settings settings, Options options) {
        return new Tls(address, new KeySource(settings, options, TrustSettings.Purpose.SERVER_AUTH), false, true);
    }

    static Tls forHub(HostPort address, Settings settings, Options options) {
        var source = new KeySource(settings, options, TrustSettings.Purpose.CLIENT_AUTH);
        boolean ownContext = options.sslContext().isPresent();
        if (!ownContext && source.current().certificate() == null) {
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
        return new Tls(address, source, true, verifies);
    }

    boolean isHub() {
        return hub;
    }

    boolean verifiesPeers() {
        return verifiesPeers;
    }

    boolean hasCaFile() {
        return source.current().authorities() != null;
    }

    TlsFailures failures() {
        return failures;
    }

    /** Takes up changed files, ends the connections that they shut out, and warns of expiries. It may block. */
    void refresh() {
        if (source.refresh(log)) {
            connections
                    .endBarred(source.current(), failures)
                    .forEach(reason -> log.warn("Ending connections on {}: {}", address, reason));
        }
        warnings.due(source.current(), Instant.now()).forEach(warning -> log.warn("{}", warning));
    }

    /** Whether there is a native engine for the present keys. */
    boolean hasNative() {
        return source.current().nativeTls() != null;
    }

    /** Puts TLS on a channel that has no handler yet. A hub leaves the choice of engine to the client's hello. */
    void secure(Channel channel, Executor workers, boolean mayBeNative) {
        TlsKeys keys = source.current();
        Function<Boolean, TlsHandler> handlers =
                allowed -> new TlsHandler(channel, newEngine(channel, keys, allowed), workers);
        boolean undecided = hub && mayBeNative && keys.nativeTls() != null;
        channel.pipeline()
                .addLast(
                        new SchemeCheck(address, hub),
                        undecided ? new EngineChoice(handlers) : handlers.apply(mayBeNative),
                        new HandshakeWatch(this, keys.certificate()));
    }

    private SSLEngine newEngine(Channel channel, TlsKeys keys, boolean mayBeNative) {
        NativeTls faster = keys.nativeTls();
        if (mayBeNative && faster != null) {
            SSLEngine engine = faster.newEngine(channel, address);
            engine.setNeedClientAuth(hub && verifiesPeers);
            return engine;
        }
        SSLEngine engine =
                hub ? keys.context().createSSLEngine() : keys.context().createSSLEngine(address.host(), address.port());
        engine.setUseClientMode(!hub);
        SSLParameters parameters = engine.getSSLParameters();
        // Earlier versions show the client's name to the network, and let a peer start a handshake over.
        parameters.setProtocols(new String[] {"TLSv1.3"});
        parameters.setNeedClientAuth(hub && verifiesPeers);
        parameters.setEndpointIdentificationAlgorithm(hub ? null : "HTTPS");
        engine.setSSLParameters(parameters);
        return engine;
    }

    /**
     * Notes a peer whose handshake is done, and says why it is shut out, if it is. The note comes first, so that a
     * revocation that arrives meanwhile meets the connection either here or in {@link #refresh}.
     */
    Optional<String> admit(Channel channel, List<X509Certificate> theirs) {
        connections.add(channel, theirs);
        return source.current().bar(theirs);
    }

    /** The failure in plain words, or null if it is not one of TLS. */
    @Nullable
    SluiceException explain(Throwable cause) {
        return cause instanceof SSLException
                ? failures.explain(cause, source.current().certificate())
                : null;
    }
}
