package dev.sluice.core.client;

import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.Set;

/** A client's settings. docs/settings.md explains each. */
public record ClientConfig(
        String name,
        boolean lazy,
        long queueSize,
        long window,
        Duration hold,
        Duration publishTimeout,
        Duration connectTimeout,
        Duration closeTimeout,
        Duration peerTimeout) {
    /** The names of the settings. */
    public static final Set<String> NAMES = Set.of(
            "name",
            "lazy",
            "queueSize",
            "window",
            "hold",
            "publishTimeout",
            "connectTimeout",
            "closeTimeout",
            "peerTimeout");

    /** Reads the settings. */
    public static ClientConfig of(Settings settings) {
        String name = settings.text("name")
                .orElseGet(() -> "pid-" + ProcessHandle.current().pid());
        Text.checkedLength("name", name, Wire.MAX_NAME);
        return new ClientConfig(
                name,
                settings.flag("lazy"),
                settings.size("queueSize", 8 << 20, 1, 1 << 30),
                settings.size("window", 4 << 20, 1, 1 << 30),
                settings.duration("hold", Duration.ofSeconds(2)),
                settings.duration("publishTimeout", Duration.ofSeconds(10)),
                settings.positiveDuration("connectTimeout", Duration.ofSeconds(5)),
                settings.duration("closeTimeout", Duration.ofSeconds(5)),
                settings.duration("peerTimeout", Duration.ofSeconds(30)));
    }
}
