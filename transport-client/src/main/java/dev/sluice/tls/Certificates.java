package dev.sluice.tls;

import dev.sluice.syntax.Text;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

/** Reads what Sluice needs from a certificate. */
public final class Certificates {
    private static final Integer DNS_NAME = 2;
    private static final int MAX_SERIAL_DIGITS = 40;

    private Certificates() {}

    /** The subject's most specific common name, or else the first DNS name. */
    public static Optional<String> name(X509Certificate certificate) {
        try {
            String name = null;
            for (Rdn part : new LdapName(certificate.getSubjectX500Principal().getName()).getRdns()) {
                Attribute common = part.toAttributes().get("CN");
                if (common != null && common.get() instanceof String text && !text.isEmpty()) {
                    name = text;
                }
            }
            Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
            if (name != null || alternatives == null) {
                return Optional.ofNullable(name);
            }
            return alternatives.stream()
                    .filter(entry -> DNS_NAME.equals(entry.get(0)))
                    .map(entry -> (String) entry.get(1))
                    .findFirst();
        } catch (NamingException | CertificateParsingException e) {
            return Optional.empty();
        }
    }

    /** What is wrong with its dates, if anything, as a clause that starts with the quoted subject. */
    public static Optional<String> outOfDate(X509Certificate certificate) {
        return outOfDate(certificate, Instant.now());
    }

    public static Optional<String> outOfDate(X509Certificate certificate, Instant now) {
        Instant from = certificate.getNotBefore().toInstant();
        Instant until = certificate.getNotAfter().toInstant();
        if (now.isAfter(until)) {
            return Optional.of(subject(certificate) + " expired at " + until + "; renew it");
        }
        return now.isBefore(from)
                ? Optional.of(subject(certificate) + " is not valid until " + from + "; check the clocks")
                : Optional.empty();
    }

    /** Whether the authority's key has signed the certificate. A certificate that signs itself counts. */
    static boolean issued(X509Certificate authority, X509Certificate certificate) {
        if (!authority.getSubjectX500Principal().equals(certificate.getIssuerX500Principal())) {
            return false;
        }
        try {
            certificate.verify(authority.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** The subject and the serial number, which is written as OpenSSL prints it. */
    public static String describe(X509Certificate certificate) {
        String serial = certificate.getSerialNumber().abs().toString(16).toUpperCase(Locale.ROOT);
        // A stranger chooses the length.
        String shown = serial.length() > MAX_SERIAL_DIGITS ? serial.substring(0, MAX_SERIAL_DIGITS) + "..." : serial;
        return subject(certificate) + " (serial " + "0".repeat(serial.length() % 2) + shown + ")";
    }

    public static String subject(X509Certificate certificate) {
        return Text.quote(certificate.getSubjectX500Principal().getName());
    }
}
