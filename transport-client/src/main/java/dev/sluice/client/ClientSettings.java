package dev.sluice.client;

import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The settings that every client takes. Immutable. */
public final class ClientSettings {
    private static final int MAX_NAME_BYTES = 128;
    private static final Set<String> NAMES = Set.of(
            "name",
            "lazy",
            "queueSize",
            "window",
            "hold",
            "publishTimeout",
            "connectTimeout",
            "closeTimeout",
            "peerTimeout");

    final long queueSize;
    final Duration publishTimeout;
    final Duration closeTimeout;

    private final String name;
    private final boolean lazy;
    private final long window;
    private final Duration hold;
    private final Duration connectTimeout;
    private final Duration peerTimeout;

    private ClientSettings(Settings settings) {
        name = settings.text("name")
                .orElseGet(() -> "pid-" + ProcessHandle.current().pid());
        try {
            Text.checkedLength("name", name, MAX_NAME_BYTES);
        } catch (IllegalArgumentException repeatsTheValue) {
            throw new IllegalArgumentException("name is " + Secrets.quoteValue(name, List.of()) + " but must be 1 to "
                    + MAX_NAME_BYTES + " bytes of UTF-8, with no control character");
        }
        lazy = settings.flag("lazy");
        queueSize = settings.size("queueSize", 8 << 20, 1, 1 << 30);
        window = settings.size("window", 4 << 20, 1, 1 << 30);
        hold = settings.duration("hold", Duration.ofSeconds(2));
        publishTimeout = settings.duration("publishTimeout", Duration.ofSeconds(10));
        connectTimeout = settings.positiveDuration("connectTimeout", Duration.ofSeconds(5));
        closeTimeout = settings.duration("closeTimeout", Duration.ofSeconds(5));
        peerTimeout = settings.duration("peerTimeout", Duration.ofSeconds(30));
    }

    /**
     * Reads the settings that it knows, and passes over the others.
     *
     * @throws IllegalArgumentException if a value is wrong
     */
    public static ClientSettings of(Settings settings) {
        return new ClientSettings(settings);
    }

    /** The names that {@link #of} reads, for {@link Settings#requireKnown}. */
    public static Set<String> names() {
        return NAMES;
    }

    /** The name that the client claims. */
    public String name() {
        return name;
    }

    /** Whether connecting returns at once, with or without a hub. */
    public boolean lazy() {
        return lazy;
    }

    /** The most bytes that a session should keep in one subscription's queue. */
    public long window() {
        return window;
    }

    /** How long publishers wait for a subscription that has no hold of its own. */
    public Duration hold() {
        return hold;
    }

    /** How long one attempt to connect may take. */
    public Duration connectTimeout() {
        return connectTimeout;
    }

    /** How long a network connection may be silent before it counts as cut; zero for no limit. */
    public Duration peerTimeout() {
        return peerTimeout;
    }
}
