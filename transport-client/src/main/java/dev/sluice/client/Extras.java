package dev.sluice.client;

import java.util.Map;

/**
 * What a queued event has beyond its tag and payload.
 *
 * @param headers checked already, and immutable
 */
public record Extras(Map<String, String> headers) {
    /** What a map's entry and its two strings cost beyond their text. */
    private static final int ENTRY_COST = 128;

    /** About how much memory it takes in the publish queue. */
    int cost() {
        int cost = ENTRY_COST;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            cost += ENTRY_COST + header.getKey().length() + header.getValue().length();
        }
        return cost;
    }
}
