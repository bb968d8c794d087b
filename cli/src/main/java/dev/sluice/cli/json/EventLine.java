package dev.sluice.cli.json;

import dev.sluice.Data;
import dev.sluice.Payload;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A line of {@code send --lines}.
 *
 * @param tag the event's tag, not yet checked
 * @param payload its data
 * @param headers its headers, not yet checked
 */
public record EventLine(String tag, Payload payload, Map<String, String> headers) {
    private static final String HEADERS_SHAPE =
            "the headers must be an object of strings with no name twice, like {\"trace\": \"4bf9\"}";
    private static final String SHAPE = "each line must be like {\"tag\": \"job/42/run\", \"data\": {}}";

    /**
     * Reads a line, ignoring keys other than {@code tag}, {@code data} and {@code headers}.
     *
     * @return empty for one of {@code tail}'s gap lines
     * @throws IllegalArgumentException if it is neither that nor an event
     */
    public static Optional<EventLine> parse(String text) {
        if (text.strip().equals("{") || text.stripLeading().startsWith("[")) {
            throw new IllegalArgumentException(
                    SHAPE + "; jq -c . joins an indented object, and jq -c '.[]' splits an array");
        }
        if (!(JsonReader.read(text) instanceof Data line)) {
            throw new IllegalArgumentException("it is not a JSON object; " + SHAPE);
        }
        if (line.get("gap") instanceof Data && !line.containsKey("tag") && !line.containsKey("data")) {
            return Optional.empty();
        }
        if (!(only(line, "tag") instanceof String tag)) {
            throw new IllegalArgumentException("the tag is not a string; " + SHAPE);
        }
        return Optional.of(new EventLine(tag, JsonReader.payloadOf(only(line, "data")), headers(line)));
    }

    private static Map<String, String> headers(Data line) {
        Map<String, String> headers = new LinkedHashMap<>();
        Object given = line.containsKey("headers") ? only(line, "headers") : null;
        if (given == null) {
            return headers;
        }
        if (!(given instanceof Data pairs)) {
            throw new IllegalArgumentException(HEADERS_SHAPE);
        }
        for (var pair : pairs.pairs()) {
            if (!(pair.getKey() instanceof String name)
                    || !(pair.getValue() instanceof String value)
                    || headers.put(name, value) != null) {
                throw new IllegalArgumentException(HEADERS_SHAPE);
            }
        }
        return headers;
    }

    private static @Nullable Object only(Data line, String key) {
        long count =
                line.pairs().stream().filter(pair -> key.equals(pair.getKey())).count();
        if (count != 1) {
            throw new IllegalArgumentException(
                    "the key \"" + key + (count == 0 ? "\" is missing; " : "\" is repeated; ") + SHAPE);
        }
        return line.get(key);
    }
}
