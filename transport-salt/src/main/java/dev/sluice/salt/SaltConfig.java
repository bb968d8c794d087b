package dev.sluice.salt;

import dev.sluice.client.ClientSettings;
import dev.sluice.core.net.Connector;
import dev.sluice.core.net.Sockets;
import dev.sluice.syntax.Address;
import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code salt:} address says. docs/salt.md explains each setting.
 *
 * @param address the address without its settings, for people
 */
record SaltConfig(
        String address, ClientSettings client, Connector pub, Connector pull, Dialect dialect, long maxEventSize) {
    private static final Set<String> NAMES = Set.of(
            "framing",
            "version",
            "maxEventSize",
            "lazy",
            "queueSize",
            "window",
            "publishTimeout",
            "connectTimeout",
            "closeTimeout");

    /** Salt can neither be slowed nor asked again, so the window alone must absorb a burst. */
    private static final String DEFAULT_WINDOW = "32MiB";

    private static final int MASTER_PUB_PORT = 4512;
    private static final int MASTER_PULL_PORT = 4513;

    static SaltConfig of(Address address) {
        Settings settings = address.settings();
        String location = address.location();
        boolean tcp = location.startsWith("//") && !location.startsWith("///");
        var names = new HashSet<>(NAMES);
        names.addAll(Sockets.NAMES);
        names.addAll(tcp ? List.of("pub", "pull") : List.of("id"));
        settings.requireKnown(names);

        Dialect dialect = Dialect.of(settings);
        List<Connector> sides = tcp
                ? ports(location.substring(2), settings, dialect.framing() != null)
                : files(address.path(), settings);
        var values = new HashMap<>(settings.values());
        values.putIfAbsent("window", DEFAULT_WINDOW);
        return new SaltConfig(
                Text.escape(address.toString()),
                ClientSettings.of(new Settings(values)),
                sides.get(0),
                sides.get(1),
                dialect,
                settings.size("maxEventSize", 1 << 20, 1, 64 << 20));
    }

    /** That of the pull socket; null for a client that only listens. */
    @Nullable
    Framing framing() {
        return dialect.framing();
    }

    private static List<Connector> files(String location, Settings settings) {
        if (location.isEmpty()) {
            throw new IllegalArgumentException(
                    "the address names no directory; write it like salt:/var/run/salt/master");
        }
        var directory = new SocketDirectory(
                Path.of(location).toAbsolutePath(), settings.text("id").orElse(null));
        return List.of(new IpcConnector(directory, "pub"), new IpcConnector(directory, "pull"));
    }

    private static List<Connector> ports(String host, Settings settings, boolean publishes) {
        if (!host.matches("[^:/\\[\\]@\\s]+|\\[[^\\[\\]/@]+]")) {
            throw new IllegalArgumentException(
                    Text.quote(Secrets.redact("salt://" + host)) + " is not a host alone; write the address like"
                            + " salt://127.0.0.1?pub=4512&pull=4513, or like salt:/var/run/salt/master");
        }
        boolean hasPub = settings.text("pub").isPresent();
        // One port from the address and the other by default would join two different buses.
        if (hasPub != settings.text("pull").isPresent() && (publishes || !hasPub)) {
            throw new IllegalArgumentException("the address gives only one of the ports pub and pull; give both,"
                    + " by default 4512 and 4513 for a master, and 4510 and 4511 for a minion");
        }
        int pub = (int) settings.count("pub", MASTER_PUB_PORT, 1, 0xFFFF);
        int pull = (int) settings.count("pull", MASTER_PULL_PORT, 1, 0xFFFF);
        return List.of(new PortConnector(host, pub), new PortConnector(host, pull));
    }
}
