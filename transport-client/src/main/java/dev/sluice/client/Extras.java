package dev.sluice.client;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a queued event has beyond its tag and payload.
 *
 * @param headers checked already, and immutable
 * @param step null unless a bridge has queued it
 */
public record Extras(Map<String, String> headers, @Nullable BridgeStep step) {
    /** What a map's entry and its two strings cost beyond their text. */
    private static final int ENTRY_COST = 128;

    /** About how much memory it takes in the publish queue. */
    int cost() {
        int cost = step == null ? ENTRY_COST : 2 * ENTRY_COST;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            cost += ENTRY_COST + header.getKey().length() + header.getValue().length();
        }
        return cost;
    }
}
