package dev.sluice.cli;

import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Text;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;

/** Reads the value of {@code --metrics}. */
final class ListenAddress {
    private ListenAddress() {}

    /** The host is as it was written, and is not looked up yet. */
    static InetSocketAddress parse(String text) {
        try {
            URI uri = new URI("//" + text).parseServerAuthority();
            if (text.equals(uri.getRawAuthority()) && uri.getUserInfo() == null) {
                return InetSocketAddress.createUnresolved(uri.getHost(), uri.getPort());
            }
        } catch (URISyntaxException | IllegalArgumentException e) {
            // Its message would repeat the text, which may hold a password.
        }
        throw new IllegalArgumentException("--metrics is " + Text.quote(Secrets.redact(text))
                + " but must be HOST:PORT with a port up to 65535, such as 127.0.0.1:9400 or [::1]:9400");
    }
}
