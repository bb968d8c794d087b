package dev.sluice.core.hub.shared;

import dev.sluice.Rule;
import dev.sluice.core.hub.store.StoreConfig;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A hub's settings, checked against each other. docs/settings.md explains each. */
public record HubConfig(
        int maxEventSize,
        long logSize,
        Duration maxHold,
        int maxConnections,
        int maxSubscriptions,
        Duration connectTimeout,
        Duration closeTimeout,
        Duration peerTimeout,
        Optional<StoreConfig> store,
        List<Rule> rules) {
    /** The names of the settings. */
    public static final Set<String> NAMES = Set.of(
            "maxEventSize",
            "logSize",
            "maxHold",
            "maxConnections",
            "maxSubscriptions",
            "connectTimeout",
            "closeTimeout",
            "peerTimeout",
            "store",
            "storeSize",
            "storeAge",
            "sync");

    /** Reads the settings. */
    public static HubConfig of(Settings settings, List<Rule> rules) {
        long logSize = settings.size("logSize", 64 << 20, 256 << 10, 1L << 40);
        long maxEventSize = settings.size("maxEventSize", Math.min(1 << 20, logSize / 4), 1, Wire.MAX_EVENT);
        if (maxEventSize > logSize / 4) {
            throw new IllegalArgumentException(
                    "maxEventSize is " + maxEventSize + " bytes but may be at most a quarter of logSize, which is "
                            + logSize + "; raise logSize to " + 4 * maxEventSize);
        }
        return new HubConfig(
                (int) maxEventSize,
                logSize,
                settings.duration("maxHold", Duration.ofDays(365)),
                (int) settings.count("maxConnections", 10_000, 1, Integer.MAX_VALUE),
                (int) settings.count("maxSubscriptions", 10_000, 1, Integer.MAX_VALUE),
                settings.positiveDuration("connectTimeout", Duration.ofSeconds(5)),
                settings.duration("closeTimeout", Duration.ofSeconds(5)),
                settings.duration("peerTimeout", Duration.ofSeconds(30)),
                StoreConfig.of(settings),
                rules);
    }

    /** The bytes that links may keep for stuck peers before their reads and writes turn small. */
    public long linkBudget() {
        return Math.max(logSize / 4, 4 << 20);
    }

    /** The direct memory that the hub takes at most, apart from what each connection costs. */
    public long directMemory() {
        return logSize + partialEventBudget() + linkBudget();
    }

    /** The bytes that half-sent events may reserve. */
    public long partialEventBudget() {
        return logSize / 4 + Envelope.MAX_HEAD;
    }

    /** The bytes that all subscriptions together may cost. */
    public long subscriptionBudget() {
        return Math.max(logSize, 16 << 20);
    }
}
