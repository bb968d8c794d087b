package dev.sluice.core.net;

import dev.sluice.core.hub.shared.HubConfig;
import io.netty.util.internal.PlatformDependent;
import org.slf4j.LoggerFactory;

/** Checks at a hub's start that the JVM has room for its settings. The log takes its memory only as it fills. */
final class MemoryCheck {
    private static final long MIB = 1 << 20;

    /** Netty's pool takes direct memory in chunks, at least one for each loop. */
    private static final long POOL_BYTES = 8 * MIB;

    private MemoryCheck() {}

    /** Logs a warning, on the caller's thread, if it has not. A hub with little traffic may run for ever all the same. */
    static void warnIfShort(HubConfig config) {
        long needed = config.directMemory() + POOL_BYTES;
        long allowed = PlatformDependent.maxDirectMemory();
        if (allowed < needed) {
            LoggerFactory.getLogger("dev.sluice.hub")
                    .warn(
                            "With a logSize of {} bytes the hub needs up to {} MiB of direct memory, but this JVM allows {} MiB, so the hub may fail as its log fills; lower logSize, or raise -XX:MaxDirectMemorySize, which is the heap's size unless it is set",
                            config.logSize(),
                            (needed + MIB - 1) / MIB,
                            allowed / MIB);
        }
    }
}
