package dev.sluice.core.hub.store;

import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A store's settings. docs/settings.md explains each.
 *
 * @param age zero for no limit
 * @param syncPeriod zero for {@code always}
 */
public record StoreConfig(Path directory, long size, Duration age, Duration syncPeriod) {
    /** The names of the settings. */
    public static final List<String> NAMES = List.of("store", "storeSize", "storeAge", "sync");

    private static final long MIN_SEGMENTS = 16;
    private static final long MAX_SEGMENTS = 4096;
    private static final long USUAL_SEGMENT = 32 << 20;
    private static final long MAX_BATCH = 1 << 20;

    /** Reads the settings, if they ask for a store. */
    public static Optional<StoreConfig> of(Settings settings) {
        Optional<String> directory = settings.text("store");
        for (String name : NAMES) {
            if (directory.isEmpty() && settings.text(name).isPresent()) {
                throw new IllegalArgumentException(name + " is set but store is not; add store=DIR, or leave it out");
            }
        }
        return directory.map(text -> new StoreConfig(
                path(text),
                settings.size("storeSize", 1 << 30, 256 << 10, 1L << 40),
                settings.text("storeAge").isEmpty()
                        ? Duration.ZERO
                        : settings.positiveDuration("storeAge", Duration.ZERO),
                syncPeriod(settings)));
    }

    /** The size at which a segment is closed. A start reads one, and the headers of all. */
    public long segmentSize() {
        return Math.max(size / MAX_SEGMENTS, Math.min(USUAL_SEGMENT, size / MIN_SEGMENTS));
    }

    /** The bytes of events after which a batch should end, so that it is small beside a segment. */
    public long batchSize() {
        return Math.min(MAX_BATCH, segmentSize() / 4);
    }

    private static Path path(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("store names no directory; write it like store=/var/lib/acme/bus");
        }
        try {
            return Path.of(text).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException(
                    "store is " + Text.quote(text) + ", which is no valid path here (" + e.getReason()
                            + "); check it, and that the locale is UTF-8",
                    e);
        }
    }

    private static Duration syncPeriod(Settings settings) {
        String text = settings.text("sync").orElse("always");
        try {
            return text.equals("always") ? Duration.ZERO : settings.positiveDuration("sync", Duration.ZERO);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "sync is " + Text.quote(text) + " but must be always, or a period from 1ms to 365d, like 1s", e);
        }
    }
}
