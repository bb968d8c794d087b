package dev.sluice.tcp;

import dev.sluice.syntax.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A PEM file named by a setting. Every fault is an {@link IllegalArgumentException} that names both. */
record PemFile(String setting, String path) {
    private static final int MAX_BYTES = 4 << 20;
    private static final Pattern BLOCK = Pattern.compile("(?s)-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----");

    /** The certificates in the file's order; at least one. */
    List<X509Certificate> certificates() {
        var found = new ArrayList<X509Certificate>();
        for (MatchResult block : blocks("CERTIFICATE")) {
            try {
                found.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(der(block))));
            } catch (CertificateException | IllegalArgumentException e) {
                throw invalid("has a damaged certificate; copy or issue it again", e);
            }
        }
        return found;
    }

    /** The private key that belongs to this public one. */
    PrivateKey privateKey(PublicKey certified) {
        MatchResult block = blocks("PRIVATE KEY").get(0);
        if (block.group().contains("ENCRYPTED PRIVATE") || block.group().contains("Proc-Type:")) {
            throw invalid("is encrypted; decrypt it with openssl pkey, or pass an SSLContext", null);
        }
        try {
            return PrivateKeys.decode(der(block), block.group(1).equals("PRIVATE KEY"), certified);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw invalid("is damaged or does not belong to the first certificate of cert; use that one's key", e);
        }
    }

    private List<MatchResult> blocks(String kind) {
        List<MatchResult> blocks = BLOCK.matcher(read())
                .results()
                .filter(block -> block.group(1).endsWith(kind))
                .toList();
        if (blocks.isEmpty()) {
            throw invalid("has no -----BEGIN " + kind + "----- block; it must be in PEM form", null);
        }
        return blocks;
    }

    private String read() {
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw invalid("is over the limit of " + MAX_BYTES + " bytes; check the path", null);
            }
            return new String(bytes, StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException e) {
            throw invalid("is missing; check the path", e);
        } catch (AccessDeniedException e) {
            throw invalid("may not be read by this user; check its owner and mode", e);
        } catch (IOException | InvalidPathException e) {
            throw invalid("cannot be read: " + Text.escape(String.valueOf(e.getMessage())), e);
        }
    }

    private static byte[] der(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private IllegalArgumentException invalid(String problem, @Nullable Exception cause) {
        return new IllegalArgumentException("the " + setting + " file " + Text.quote(path) + " " + problem, cause);
    }
}
