package dev.sluice.cli.json;

import dev.sluice.Data;
import dev.sluice.Payload;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A line of {@code send --lines}.
 *
 * @param tag the event's tag, not yet checked
 * @param payload its data
 */
public record EventLine(String tag, Payload payload) {
    private static final String SHAPE = "each line must be like {\"tag\": \"job/42/run\", \"data\": {}}";

    /**
     * Reads a line, ignoring keys other than {@code tag} and {@code data}.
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
        return Optional.of(new EventLine(tag, JsonReader.payloadOf(only(line, "data"))));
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
