package dev.sluice.tcp;

import dev.sluice.Options;
import dev.sluice.syntax.Settings;
import dev.sluice.tls.Authorities;
import dev.sluice.tls.OwnCertificate;
import dev.sluice.tls.PemFile;
import dev.sluice.tls.TrustSettings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One side's current keys and trust. The pair of {@code cert} and {@code key} is reloaded apart from {@code ca}, so that a
 * botched renewal holds up no revocation. Thread-safe.
 */
final class KeySource {
    private final @Nullable Reloadable<OwnCertificate> own;
    private final @Nullable Reloadable<Authorities> authorities;
    private final boolean hub;
    private volatile TlsKeys current;

    /** Reads the files that the settings name. The purpose is that of the peers' certificates. */
    KeySource(Settings settings, Options options, TrustSettings.Purpose purpose) {
        hub = purpose == TrustSettings.Purpose.CLIENT_AUTH;
        Optional<PemFile> cert = file(settings, "cert");
        Optional<PemFile> key = file(settings, "key");
        Optional<PemFile> ca = file(settings, "ca");
        if (options.sslContext().isPresent() && Stream.of(cert, key, ca).anyMatch(Optional::isPresent)) {
            throw new IllegalArgumentException("both an SSLContext and cert, key or ca are set; use one or the other");
        }
        if (cert.isPresent() != key.isPresent()) {
            throw new IllegalArgumentException((cert.isPresent() ? "cert is set but key" : "key is set but cert")
                    + " is missing; set both, to the same file if it holds both");
        }
        own = cert.isEmpty()
                ? null
                : new Reloadable<>(List.of(cert.get(), key.get()), () -> OwnCertificate.read(cert.get(), key.get()));
        authorities =
                ca.isEmpty() ? null : new Reloadable<>(List.of(ca.get()), () -> Authorities.read(ca.get(), purpose));
        current = options.sslContext().isPresent()
                ? TlsKeys.of(options.sslContext().get())
                : fromFiles();
    }

    /** The keys as last read. It does not block. */
    TlsKeys current() {
        return current;
    }

    /** Reads whichever files have changed, and says whether the keys have. It may block. */
    synchronized boolean refresh(Logger log) {
        Runnable takeUp = () -> current = fromFiles();
        boolean renewed = own != null && own.refresh(log, takeUp);
        boolean trustChanged = authorities != null && authorities.refresh(log, takeUp);
        return renewed || trustChanged;
    }

    private TlsKeys fromFiles() {
        OwnCertificate ownNow = own == null ? null : own.get();
        Authorities trusted = authorities == null ? null : authorities.get();
        Optional<NativeTls> faster = hub ? NativeTls.forHub(ownNow, trusted) : NativeTls.forClient(ownNow, trusted);
        return TlsKeys.of(ownNow, trusted).with(faster);
    }

    private static Optional<PemFile> file(Settings settings, String name) {
        return settings.text(name).map(path -> new PemFile(name, path));
    }
}
