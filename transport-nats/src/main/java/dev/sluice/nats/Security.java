package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Options;
import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Settings;
import dev.sluice.tls.Authorities;
import dev.sluice.tls.OwnCertificate;
import dev.sluice.tls.OwnKeyManager;
import dev.sluice.tls.PeerTrustManager;
import dev.sluice.tls.PemFile;
import dev.sluice.tls.TrustSettings;
import io.nats.client.AuthHandler;
import io.nats.client.Nats;
import io.nats.client.support.Encoding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * A client's credentials and TLS. The files are read for each connection, so renewed ones need no restart. No exception
 * from here has a cause, since that could repeat a secret. Thread-safe.
 */
final class Security {
    static final Set<String> NAMES =
            Set.of("creds", "nkey", "user", "passwordFile", "tokenFile", "tls", "ca", "cert", "key");

    private static final int MAX_FILE_BYTES = 64 << 10;

    private final Settings settings;
    private final Optional<SSLContext> ownContext;
    private final boolean tls;

    /** Reads the files once, so that a mistake in them fails the call that connects. */
    Security(Settings settings, Options options) {
        this.settings = settings;
        this.ownContext = options.sslContext();
        boolean pem = count("ca", "cert", "key") > 0;
        this.tls = settings.flag("tls") || pem || ownContext.isPresent();
        require(!tls || settings.flag("tls") || count("tls") == 0, "tls is false but TLS keys are set; remove one");
        require(!pem || ownContext.isEmpty(), "both an SSLContext and cert, key or ca are set; use one or the other");
        require(count("cert", "key") != 1, "only one of cert and key is set; set both");
        require(count("user", "passwordFile") != 1, "only one of user and passwordFile is set; set both");
        require(
                count("creds", "nkey", "user", "tokenFile") <= 1,
                "more than one of creds, nkey, user and tokenFile is set; use one");
        apply(new io.nats.client.Options.Builder());
    }

    /**
     * Reads the files into a connection's options. It may block.
     *
     * @throws IllegalArgumentException if a file cannot be used
     */
    void apply(io.nats.client.Options.Builder options) {
        read("creds")
                .ifPresent(text -> options.authHandler(checked("creds", Nats.staticCredentials(text.getBytes(UTF_8)))));
        read("nkey")
                .ifPresent(
                        seed -> options.authHandler(checked("nkey", Nats.staticCredentials(null, seed.toCharArray()))));
        // jnats puts a token into its JSON as it is.
        read("tokenFile")
                .ifPresent(token -> options.token(Encoding.jsonEncode(token).toCharArray()));
        read("passwordFile")
                .ifPresent(password -> options.userInfo(settings.text("user").orElseThrow(), password));
        if (tls) {
            options.sslContext(ownContext.orElseGet(this::contextFromFiles));
        }
    }

    private SSLContext contextFromFiles() {
        Optional<KeyManager[]> keys = pem("cert")
                .map(cert -> OwnCertificate.read(cert, pem("key").orElseThrow()))
                .map(own -> new KeyManager[] {new OwnKeyManager(own)});
        Optional<TrustManager[]> trust = pem("ca")
                .map(ca -> Authorities.read(ca, TrustSettings.Purpose.SERVER_AUTH))
                .map(authorities -> new TrustManager[] {new PeerTrustManager(authorities)});
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.orElse(null), trust.orElse(null), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("this JVM cannot set up TLS with cert, key and ca: " + e);
        }
    }

    private Optional<PemFile> pem(String name) {
        return settings.text(name).map(path -> new PemFile(name, path));
    }

    private AuthHandler checked(String name, AuthHandler handler) {
        try {
            handler.getID();
            return handler;
        } catch (RuntimeException repeatsTheSeed) {
            throw invalid(name, "has no valid NKey seed; use the file as NATS's tools wrote it");
        }
    }

    private Optional<String> read(String name) {
        return settings.text(name).map(path -> {
            try (InputStream in = Files.newInputStream(Path.of(path))) {
                byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
                String text = new String(bytes, UTF_8).strip();
                if (text.isEmpty() || bytes.length > MAX_FILE_BYTES) {
                    throw invalid(name, "must hold 1 to " + MAX_FILE_BYTES + " bytes; check the path");
                }
                return text;
            } catch (NoSuchFileException e) {
                throw invalid(name, "is missing; check the path");
            } catch (IOException | InvalidPathException e) {
                throw invalid(name, "cannot be read; check its path, owner and mode");
            }
        });
    }

    private IllegalArgumentException invalid(String name, String problem) {
        return new IllegalArgumentException(
                "the file " + Secrets.quotePath(settings.text(name).orElse("")) + " of " + name + " " + problem);
    }

    private long count(String... names) {
        return Stream.of(names).filter(settings.values()::containsKey).count();
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
