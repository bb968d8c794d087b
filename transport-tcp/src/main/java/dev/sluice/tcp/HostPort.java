package dev.sluice.tcp;

import dev.sluice.syntax.Address;
import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Text;
import io.netty.util.NetUtil;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a {@code tcp://} or {@code tls://} address points.
 *
 * @param host a name or an IP address, without brackets
 */
record HostPort(String scheme, String host, int port) {
    private static final int MAX_PORT = 65_535;
    private static final Pattern LOCATION =
            Pattern.compile("//(?:\\[(?<ipv6>[\\w:.%-]+)]|(?<name>[\\w.-]+)):(?<port>[0-9]{1,9})/?");

    static HostPort parse(Address address) {
        String scheme = address.scheme();
        Matcher parts = LOCATION.matcher(address.location());
        if (!parts.matches() || (parts.group("ipv6") != null && !NetUtil.isValidIpV6Address(parts.group("ipv6")))) {
            throw new IllegalArgumentException(
                    "the address " + Text.quote(Secrets.redact(address.toString())) + " must be " + scheme
                            + "://HOST:PORT, such as " + scheme + "://127.0.0.1:7400 or " + scheme + "://[::1]:7400");
        }
        int port = Integer.parseInt(parts.group("port"));
        if (port > MAX_PORT) {
            throw new IllegalArgumentException(
                    "the port of " + Secrets.redact(address.toString()) + " must be at most " + MAX_PORT);
        }
        return new HostPort(scheme, parts.group(parts.group("ipv6") != null ? "ipv6" : "name"), port);
    }

    HostPort withPort(int port) {
        return new HostPort(scheme, host, port);
    }

    /** The address in a form that parses again. */
    @Override
    public String toString() {
        return scheme + "://" + (host.contains(":") ? "[" + host.replace("%", "%25") + "]" : host) + ":" + port;
    }
}
