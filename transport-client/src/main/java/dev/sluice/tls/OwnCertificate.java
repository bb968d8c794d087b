package dev.sluice.tls;

import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.List;

/**
 * What the {@code cert} and {@code key} files hold.
 *
 * @param chain this side's certificate, then any intermediate ones
 */
public record OwnCertificate(List<X509Certificate> chain, PrivateKey key) {
    public static OwnCertificate read(PemFile cert, PemFile key) {
        List<PemBlock> blocks = cert.read();
        List<X509Certificate> chain = cert.require("CERTIFICATE", blocks).stream()
                .map(PemBlock::certificate)
                .toList();
        PublicKey certified = chain.get(0).getPublicKey();
        PrivateKeys.unsupportedKind(certified).ifPresent(kind -> {
            throw cert.invalid("is for a key " + kind + ", which is unsupported; " + PrivateKeys.SUPPORTED, null);
        });
        PemBlock secret = key.require("PRIVATE KEY", key.path().equals(cert.path()) ? blocks : key.read())
                .get(0);
        return new OwnCertificate(chain, secret.privateKey(certified));
    }

    /** Leaves out the key. */
    @Override
    public String toString() {
        return Certificates.describe(chain.get(0)) + ", valid until "
                + chain.get(0).getNotAfter().toInstant();
    }
}
