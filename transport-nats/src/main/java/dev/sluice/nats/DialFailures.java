package dev.sluice.nats;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Text;
import dev.sluice.tls.PeerTrustManager;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Puts jnats's failures into plain words. None is kept as a cause, since jnats may have put a secret in it. */
final class DialFailures {
    private DialFailures() {}

    /**
     * Explains why a connection failed.
     *
     * @param serverError the server's last {@code -ERR}, or empty
     * @param wasUp whether the server had accepted the client
     */
    static SluiceException explain(String server, String serverError, List<Throwable> exceptions, boolean wasUp) {
        String who = "the NATS server at " + server;
        String error = serverError.toLowerCase(Locale.ROOT);
        if (error.contains("authorization") || (error.contains("authentication") && !error.contains("timeout"))) {
            return new SluiceException(
                    Reason.DENIED,
                    who + " refused the credentials with " + Text.quote(serverError)
                            + "; set creds, nkey, tokenFile, or user and passwordFile to ones that it knows");
        }
        if (error.contains("maximum") && error.contains("connections")) {
            return new SluiceException(Reason.LIMIT, who + " has too many connections; raise its max_connections");
        }
        if (wasUp) {
            return new SluiceException(
                    Reason.UNREACHABLE, "the connection to " + who + " was cut; check that the server is running");
        }
        String detail = "it did not answer in time";
        for (Throwable cause : exceptions.stream()
                .flatMap(each -> Stream.iterate(each, Objects::nonNull, Throwable::getCause))
                .toList()) {
            String text = cause.getMessage();
            if (cause instanceof SSLException) {
                return new SluiceException(
                        Reason.DENIED,
                        "TLS with " + who + " failed: " + tlsProblem(cause) + "; check that ca has the"
                                + " server's authority, that its certificate names this host, and that it trusts cert");
            } else if ("SSL required by server.".equals(text)) {
                return new SluiceException(Reason.PROTOCOL, who + " requires TLS; set ca, or tls=true");
            } else if ("SSL connection wanted by client.".equals(text)) {
                return new SluiceException(
                        Reason.PROTOCOL, who + " offers no TLS; turn it on in the server's configuration");
            } else if (cause instanceof UnknownHostException) {
                detail = "the host is unknown";
            } else if (cause instanceof IOException && text != null) {
                detail = Text.escape(text);
            }
        }
        return new SluiceException(
                Reason.UNREACHABLE,
                "no NATS server answers at " + server + " (" + detail
                        + "); check the address, and that nats-server is running");
    }

    private static String tlsProblem(Throwable failure) {
        String text = String.valueOf(failure.getMessage());
        if (failure.getCause() instanceof PeerTrustManager.Refusal refusal) {
            text = refusal.reason != null
                    ? refusal.certificate + " " + refusal.reason
                    : text + " (" + refusal.getCause() + ")";
        }
        return Text.escape(text);
    }
}
