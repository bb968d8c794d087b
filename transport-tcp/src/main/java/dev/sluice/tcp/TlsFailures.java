package dev.sluice.tcp;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Text;
import dev.sluice.tls.Certificates;
import dev.sluice.tls.PeerTrustManager;
import io.netty.handler.ssl.NotSslRecordException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts one side's TLS failures into an operator's words. The JDK and BoringSSL tell some of them apart by their text alone; whatever
 * is not recognised is passed on as it is.
 *
 * @param hub whether this side is the hub
 */
record TlsFailures(HostPort address, boolean hub) {
    private static final int MAX_CAUSES = 20;

    /** Explains a failure, given the certificate that this side showed, if it is known. */
    SluiceException explain(Throwable failure, @Nullable X509Certificate own) {
        List<Throwable> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
        Throwable root = causes.get(causes.size() - 1);
        // An Error's message means little without its class.
        String detail = Text.escape(causes.stream()
                .filter(Error.class::isInstance)
                .findFirst()
                .map(Throwable::toString)
                .orElse(Objects.requireNonNullElse(root.getMessage(), root.toString())));
        if (root instanceof NotSslRecordException) {
            // Its message is a dump of the peer's bytes, so it is left out.
            return new SluiceException(Reason.PROTOCOL, "the peer on " + address + " sent bytes that are not TLS");
        }
        boolean alert = detail.contains("Received fatal alert") || detail.contains("_ALERT_");
        String problem = alert ? refusal(detail.toLowerCase(Locale.ROOT), own) : doubt(causes, detail);
        return problem != null
                ? new SluiceException(Reason.DENIED, problem, failure)
                : new SluiceException(Reason.PROTOCOL, "TLS 1.3 failed on " + address + ": " + detail, failure);
    }

    /** Refuses the peer for a fault, which is a clause that starts with its certificate's name. */
    SluiceException denial(String fault) {
        return new SluiceException(Reason.DENIED, (hub ? "the client's" : "the hub's") + " certificate " + fault);
    }

    /** What this side holds against the peer's certificate. */
    private @Nullable String doubt(List<Throwable> causes, String detail) {
        String theirs = hub ? "the client's certificate" : "at " + address + ", the hub's certificate";
        for (Throwable cause : causes) {
            if (cause instanceof PeerTrustManager.Refusal refusal) {
                theirs += " " + refusal.certificate;
                if (refusal.reason != null) {
                    return theirs + " " + refusal.reason;
                }
            }
        }
        if (causes.stream().anyMatch(CertificateExpiredException.class::isInstance)) {
            return theirs + " has expired (" + detail + "); renew it";
        }
        if (causes.stream().anyMatch(CertificateNotYetValidException.class::isInstance)) {
            return theirs + " is not valid yet (" + detail + "); check the clocks";
        }
        if (detail.matches(".*(Empty .*certificate chain|PEER_DID_NOT_RETURN_A_CERTIFICATE).*")) {
            return theirs + " is missing; it needs the settings cert and key";
        }
        if (detail.matches("No (subject alternative|name matching).*")) {
            return theirs + " is not for the host " + Text.quote(address.host())
                    + "; use a name that it lists, or add this one to its subjectAltName";
        }
        if (causes.stream().anyMatch(cause -> String.valueOf(cause.getMessage()).startsWith("Illegal given domain"))) {
            return theirs + " cannot be checked against the host " + Text.quote(address.host())
                    + "; use an IP address, or a name of letters, digits and hyphens with dots between them";
        }
        return causes.stream().anyMatch(CertificateException.class::isInstance)
                ? theirs + " is untrusted (" + detail + "); check that its authority is in this side's ca"
                : null;
    }

    /** An alert hardly says what is wrong with a certificate, but its owner can look. */
    private @Nullable String refusal(String alert, @Nullable X509Certificate own) {
        if (!alert.contains("certificate") && !alert.contains("unknown_ca")) {
            return null;
        }
        Optional<String> dates = Optional.ofNullable(own).flatMap(Certificates::outOfDate);
        if (hub) {
            return "the client refused the hub's certificate"
                    + dates.map(fault -> ": " + fault).orElse(" as untrusted, expired, revoked or for another host");
        }
        if (own == null) {
            return "this client's certificate is missing, and " + address + " requires one; set cert and key,"
                    + " or give the SSLContext a key from an authority that the hub trusts";
        }
        return address + " refused this client's certificate: "
                + dates.orElse(Certificates.subject(own) + " is untrusted there; it must come from an authority in the"
                        + " hub's ca that is neither expired nor rejected, and allow clientAuth");
    }
}
