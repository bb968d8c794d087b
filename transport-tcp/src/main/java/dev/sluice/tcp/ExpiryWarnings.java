package dev.sluice.tcp;

import dev.sluice.syntax.Text;
import dev.sluice.tls.Authorities;
import dev.sluice.tls.Certificates;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says what among one side's TLS files has run out or soon will, once a day for each. Thread-safe. */
final class ExpiryWarnings {
    static final Duration NOTICE = Duration.ofDays(14);

    private static final Duration REPEAT = Duration.ofDays(1);

    private final HostPort address;
    private final boolean hub;
    private final boolean verifiesPeers;
    private final Map<String, Instant> told = new HashMap<>();

    ExpiryWarnings(HostPort address, boolean hub, boolean verifiesPeers) {
        this.address = address;
        this.hub = hub;
        this.verifiesPeers = verifiesPeers;
    }

    /** The warnings that are due now. Only a hub warns of certificates, since all its clients depend on them. */
    synchronized List<String> due(TlsKeys keys, Instant now) {
        var warnings = new ArrayList<String>();
        if (hub) {
            keys.chain().forEach(own -> expiry(own, now)
                    .ifPresent(fault -> warnings.add("Clients will refuse " + address + ": the certificate " + fault)));
        }
        Authorities authorities = keys.authorities();
        if (authorities != null && verifiesPeers) {
            if (hub) {
                lastAuthority(authorities, now).ifPresent(warnings::add);
            }
            warnings.addAll(staleCrls(authorities.crls(), now));
        }
        told.keySet().retainAll(warnings);
        told.values().removeIf(time -> time.plus(REPEAT).isBefore(now));
        return warnings.stream()
                .filter(warning -> told.putIfAbsent(warning, now) == null)
                .toList();
    }

    /** An old authority beside its successor is no cause for alarm, so only the one that lasts longest counts. */
    private Optional<String> lastAuthority(Authorities authorities, Instant now) {
        Optional<X509Certificate> last = authorities.certificates().stream()
                .filter(authority -> !authorities.barred().containsKey(authority))
                .max(Comparator.comparing(X509Certificate::getNotAfter));
        Optional<String> fault = last.isEmpty()
                ? Optional.of("every authority in the ca file is revoked or rejected")
                : expiry(last.get(), now).map(clause -> "the authority " + clause);
        return fault.map(clause -> "The hub will refuse client certificates at " + address + ": " + clause);
    }

    private List<String> staleCrls(List<X509CRL> crls, Instant now) {
        Map<String, Instant> dueByIssuer = crls.stream()
                .filter(crl -> crl.getNextUpdate() != null)
                .collect(Collectors.toMap(
                        crl -> crl.getIssuerX500Principal().getName(),
                        crl -> crl.getNextUpdate().toInstant(),
                        (one, other) -> one.isAfter(other) ? one : other));
        return dueByIssuer.entrySet().stream()
                .filter(due -> due.getValue().isBefore(now))
                .map(due -> "The CRL of " + Text.quote(due.getKey()) + " for " + address + " was due for an update at "
                        + due.getValue() + ". It still applies, but may lack later revocations; issue a new one")
                .toList();
    }

    private static Optional<String> expiry(X509Certificate certificate, Instant now) {
        Instant until = certificate.getNotAfter().toInstant();
        return Certificates.outOfDate(certificate, now)
                .or(() -> now.plus(NOTICE).isAfter(until)
                        ? Optional.of(Certificates.subject(certificate) + " expires at " + until + "; renew it by then")
                        : Optional.empty());
    }
}
