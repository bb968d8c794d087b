package dev.sluice.tls;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Base64;

/** One block of a PEM file. Every fault is an {@link IllegalArgumentException} that names the file. */
record PemBlock(PemFile file, String label, String body) {
    boolean is(String kind) {
        return label.endsWith(kind);
    }

    X509Certificate certificate() {
        try {
            return (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der()));
        } catch (CertificateException | IllegalArgumentException e) {
            if (String.valueOf(e.getMessage()).matches("(?s).*(curve|ECParameters).*")) {
                throw file.invalid(
                        "has a certificate on an unsupported curve, or one that is given by its parameters instead of"
                                + " its name (" + e.getMessage() + "); " + PrivateKeys.SUPPORTED,
                        e);
            }
            throw file.invalid("has a damaged certificate; copy or issue it again", e);
        }
    }

    /** Whether OpenSSL's trust settings, which may follow the certificate, allow it to vouch for clients or for hubs. */
    boolean isTrustedFor(TrustSettings.Purpose purpose) {
        if (!label.equals("TRUSTED CERTIFICATE")) {
            return true;
        }
        try {
            byte[] der = der();
            return TrustSettings.allow(
                    purpose, Arrays.copyOfRange(der, certificate().getEncoded().length, der.length));
        } catch (CertificateException e) {
            throw file.invalid("has a certificate with damaged trust settings; copy it again", e);
        }
    }

    X509CRL crl() {
        try {
            return (X509CRL) CertificateFactory.getInstance("X.509").generateCRL(new ByteArrayInputStream(der()));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw file.invalid("has a damaged CRL; copy or issue it again", e);
        }
    }

    /** The private key, which must belong to this public one. */
    PrivateKey privateKey(PublicKey certified) {
        if (label.startsWith("ENCRYPTED") || body.contains("Proc-Type:")) {
            throw file.invalid("is encrypted; decrypt it with openssl pkey, or pass an SSLContext", null);
        }
        try {
            return PrivateKeys.decode(der(), label.equals("PRIVATE KEY"), certified);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw file.invalid("is damaged or does not belong to the first certificate of cert; use that one's key", e);
        }
    }

    /** The body may be a private key, so it is left out. */
    @Override
    public String toString() {
        return label + " in " + file;
    }

    private byte[] der() {
        return Base64.getMimeDecoder().decode(body);
    }
}
