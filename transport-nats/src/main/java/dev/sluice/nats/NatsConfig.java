package dev.sluice.nats;

import dev.sluice.client.ClientSettings;
import dev.sluice.syntax.Address;
import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a {@code nats://} address says about the servers and the stream.
 *
 * @param servers each one's {@code host:port}
 * @param storeAge zero for no limit
 * @param inbox the subject under which this client gets its answers
 * @param given the names of the settings that the user gave
 */
record NatsConfig(
        List<String> servers,
        String stream,
        long replicas,
        long storeSize,
        Duration storeAge,
        String inbox,
        Set<String> given) {
    private static final Set<String> NAMES = Set.of("stream", "replicas", "storeSize", "storeAge", "inbox");
    private static final Pattern SERVER =
            Pattern.compile("(\\[[0-9A-Fa-f:.]{2,45}]|[A-Za-z0-9][A-Za-z0-9.-]{0,252})(?::([0-9]{1,5}))?");
    private static final int DEFAULT_PORT = 4222;
    private static final int MAX_PORT = 65_535;

    static NatsConfig of(Address address) {
        Settings settings = address.settings();
        settings.requireKnown(Stream.of(NAMES, Security.NAMES, ClientSettings.names())
                .flatMap(Set::stream)
                .toList());
        return new NatsConfig(
                servers(address),
                word(settings, "stream", "sluice", "[A-Za-z0-9][\\w-]{0,63}", "start with a letter or digit"),
                settings.count("replicas", 1, 1, 5),
                settings.size("storeSize", 1L << 30, 256 << 10, 1L << 50),
                settings.duration("storeAge", Duration.ZERO),
                word(settings, "inbox", "_INBOX", "_[\\w-]{1,63}", "start with an underscore"),
                settings.values().keySet());
    }

    /** The address without its settings. */
    @Override
    public String toString() {
        return "nats://" + String.join(",", servers);
    }

    private static String word(Settings settings, String name, String fallback, String form, String start) {
        String value = settings.text(name).orElse(fallback);
        if (!value.matches(form)) {
            throw new IllegalArgumentException(name + " is " + Secrets.quoteName(value, List.of())
                    + " but must be at most 64 ASCII letters, digits, hyphens and underscores, and " + start);
        }
        return value;
    }

    private static List<String> servers(Address address) {
        String location = address.location();
        if (location.contains("@")) {
            throw malformed(
                    address, "has user info; put the secret in a file, and set passwordFile, tokenFile or creds");
        }
        List<String> servers = new ArrayList<>();
        for (String server : location.replaceAll("^//|/$", "").split(",", -1)) {
            Matcher parts = SERVER.matcher(server);
            if (!location.startsWith("//") || !parts.matches()) {
                throw malformed(address, "must be nats://HOST:PORT, with commas between several servers");
            }
            int port = parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
            if (port < 1 || port > MAX_PORT) {
                throw malformed(address, "must have ports from 1 to " + MAX_PORT);
            }
            servers.add(parts.group(1) + ":" + port);
        }
        return List.copyOf(servers);
    }

    private static IllegalArgumentException malformed(Address address, String problem) {
        return new IllegalArgumentException(
                "the address " + Text.quote(Secrets.redact(address.toString())) + " " + problem);
    }
}
