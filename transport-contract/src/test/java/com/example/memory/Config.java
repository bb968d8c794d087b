package com.example.memory;

import dev.sluice.syntax.Settings;
import java.time.Duration;
import java.util.Set;

/** The settings of both sides, so that one address serves a hub and its clients. */
record Config(
        String name,
        boolean lazy,
        long queueSize,
        Duration hold,
        Duration publishTimeout,
        Duration connectTimeout,
        Duration closeTimeout,
        long logSize,
        long maxEventSize,
        Duration maxHold) {

    /** {@code window} has no effect: a subscription refers to the log's events and copies none. */
    private static final Set<String> NAMES = Set.of(
            "name",
            "lazy",
            "queueSize",
            "window",
            "hold",
            "publishTimeout",
            "connectTimeout",
            "closeTimeout",
            "logSize",
            "maxEventSize",
            "maxHold");

    static Config of(Settings settings) {
        settings.requireKnown(NAMES);
        long logSize = settings.size("logSize", 64 << 20, 256 << 10, 1 << 30);
        long maxEventSize = settings.size("maxEventSize", Math.min(1 << 20, logSize / 4), 1, 64 << 20);
        if (maxEventSize > logSize / 4) {
            throw new IllegalArgumentException(
                    "maxEventSize is " + maxEventSize + " but must be at most a quarter of logSize, " + logSize);
        }
        return new Config(
                settings.text("name").orElse("pid-" + ProcessHandle.current().pid()),
                settings.flag("lazy"),
                settings.size("queueSize", 8 << 20, 1, 1 << 30),
                settings.duration("hold", Duration.ofSeconds(2)),
                settings.duration("publishTimeout", Duration.ofSeconds(10)),
                settings.duration("connectTimeout", Duration.ofSeconds(5)),
                settings.duration("closeTimeout", Duration.ofSeconds(5)),
                logSize,
                maxEventSize,
                settings.duration("maxHold", Duration.ofDays(365)));
    }
}
