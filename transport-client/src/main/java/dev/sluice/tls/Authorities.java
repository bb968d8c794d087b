package dev.sluice.tls;

import dev.sluice.syntax.Text;
import java.security.GeneralSecurityException;
import java.security.cert.CRLReason;
import java.security.cert.X509CRL;
import java.security.cert.X509CRLEntry;
import java.security.cert.X509Certificate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the {@code ca} file holds. The JDK's revocation checker is not used, since it would refuse everyone under a stale
 * CRL or under an authority that has none, and cannot judge a connection that is already open.
 *
 * @param barred those of the certificates that may vouch for nobody, each with the reason as a clause
 */
public record Authorities(List<X509Certificate> certificates, List<X509CRL> crls, Map<X509Certificate, String> barred) {
    public static Authorities read(PemFile file, TrustSettings.Purpose purpose) {
        List<PemBlock> blocks = file.read();
        List<X509CRL> crls = blocks.stream()
                .filter(block -> block.is("CRL"))
                .map(PemBlock::crl)
                .toList();
        var certificates = new ArrayList<X509Certificate>();
        var barred = new LinkedHashMap<X509Certificate, String>();
        for (PemBlock block : file.require("CERTIFICATE", blocks)) {
            X509Certificate certificate = block.certificate();
            certificates.add(certificate);
            revocation(certificate, crls).ifPresent(reason -> barred.put(certificate, reason));
            if (!block.isTrustedFor(purpose)) {
                barred.put(certificate, "is rejected by its trust settings in the ca file");
            }
        }
        crls.forEach(crl -> checkSignature(crl, certificates, file));
        barDescendants(barred, certificates);
        return new Authorities(List.copyOf(certificates), crls, barred);
    }

    /** Those that may vouch for a peer now. The JDK itself does not look at an authority's dates. */
    public List<X509Certificate> usable() {
        return certificates.stream()
                .filter(authority -> !barred.containsKey(authority)
                        && Certificates.outOfDate(authority).isEmpty())
                .toList();
    }

    /** Why the peer that shows this chain is shut out, if it is, as a clause that follows its certificate's name. */
    public Optional<String> bar(List<X509Certificate> chain) {
        for (X509Certificate shown : chain) {
            Optional<String> reason = revocation(shown, crls).or(() -> Optional.ofNullable(barred.get(shown)));
            if (reason.isPresent()) {
                return shown.equals(chain.get(0)) ? reason : Optional.of(comesFrom(shown, reason.get()));
            }
            for (Map.Entry<X509Certificate, String> authority : barred.entrySet()) {
                if (Certificates.issued(authority.getKey(), shown)) {
                    return Optional.of(comesFrom(authority.getKey(), authority.getValue()));
                }
            }
        }
        return Optional.empty();
    }

    /** If the chain leads only to authorities that are out of date, says so in the same form as {@link #bar}. */
    Optional<String> lapse(List<X509Certificate> chain) {
        List<Optional<String>> faults = certificates.stream()
                .filter(authority -> chain.stream().anyMatch(shown -> Certificates.issued(authority, shown)))
                .map(Certificates::outOfDate)
                .toList();
        return faults.isEmpty() || faults.contains(Optional.<String>empty())
                ? Optional.empty()
                : faults.get(0).map(fault -> "is untrusted, since its authority " + fault);
    }

    @Override
    public String toString() {
        return "certificates: " + certificates.size() + ", CRLs: " + crls.size();
    }

    private static Optional<String> revocation(X509Certificate certificate, List<X509CRL> crls) {
        for (X509CRL crl : crls) {
            X509CRLEntry entry = crl.getRevokedCertificate(certificate);
            if (entry != null && entry.getRevocationReason() != CRLReason.REMOVE_FROM_CRL) {
                return Optional.of("was revoked at " + entry.getRevocationDate().toInstant() + "; issue a new one");
            }
        }
        return Optional.empty();
    }

    /** The CRL of an intermediate authority that only peers show has no key here. It is as trusted as the file itself. */
    private static void checkSignature(X509CRL crl, List<X509Certificate> certificates, PemFile file) {
        GeneralSecurityException failure = null;
        for (X509Certificate authority : certificates) {
            if (authority.getSubjectX500Principal().equals(crl.getIssuerX500Principal())) {
                try {
                    crl.verify(authority.getPublicKey());
                    return;
                } catch (GeneralSecurityException e) {
                    failure = e;
                }
            }
        }
        if (failure != null) {
            throw file.invalid(
                    "has a CRL whose signature is not that of its authority "
                            + Text.quote(crl.getIssuerX500Principal().getName())
                            + "; issue it again with that authority's key",
                    failure);
        }
    }

    /** A peer need not show an intermediate certificate that is in the file, so that one must carry its issuer's bar. */
    private static void barDescendants(Map<X509Certificate, String> barred, List<X509Certificate> certificates) {
        var issuers = new ArrayDeque<>(barred.entrySet());
        while (!issuers.isEmpty()) {
            Map.Entry<X509Certificate, String> issuer = issuers.remove();
            for (X509Certificate child : certificates) {
                if (!barred.containsKey(child) && Certificates.issued(issuer.getKey(), child)) {
                    String reason = comesFrom(issuer.getKey(), issuer.getValue());
                    barred.put(child, reason);
                    issuers.add(Map.entry(child, reason));
                }
            }
        }
    }

    private static String comesFrom(X509Certificate authority, String reason) {
        return "comes from the authority " + Certificates.subject(authority) + ", which " + reason;
    }
}
