package dev.sluice.compatibility.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Payload;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Compares today's messages with recorded ones. Where today's side chooses a value, such as an id or a position, it notes
 * which recorded value that stands for, and puts it into the lines that are played afterwards.
 */
final class Bindings {
    private static final Set<String> FREE = Set.of("time", "text", "sndbuf", "rcvbuf", "backend", "credit", "identity");

    private final Set<String> chosen;
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, NavigableMap<Long, String>> positionsByEpoch = new HashMap<>();
    private String epoch = "";

    /** Takes the fields whose values today's side chooses. */
    Bindings(String... chosen) {
        this.chosen = Set.of(chosen);
    }

    void match(String connection, Message recorded, Message actual) {
        assertThat(actual.kind()).as("%s", actual).isEqualTo(recorded.kind());
        epoch = recorded.kind() == Kind.WELCOME ? recorded.get("epoch") : epoch;
        recorded.fields().forEach((field, value) -> {
            String today = actual.get(field);
            if (field.equals("status")) {
                assertThat(shape(today)).as("the status's keys").containsAll(shape(value));
            } else if (field.equals("position") && chosen.contains(field)) {
                positions(recorded).put(Long.parseLong(value), today);
            } else if (!FREE.contains(field)) {
                String expected = chosen.contains(field)
                        ? values.computeIfAbsent(key(connection, recorded, field), key -> today)
                        : value;
                assertThat(today).as("%s in %s", field, actual).isEqualTo(expected);
            }
        });
    }

    Message translate(String connection, Message recorded) {
        var fields = new LinkedHashMap<>(recorded.fields());
        fields.replaceAll((field, value) -> {
            if (field.equals("position")) {
                // A position from a MARK has no counterpart, so the last one before it stands in.
                Map.Entry<Long, String> known = positions(recorded).floorEntry(Long.parseLong(value));
                return known == null ? value : known.getValue();
            }
            return values.getOrDefault(key(connection, recorded, field), value);
        });
        return new Message(recorded.kind(), fields);
    }

    private NavigableMap<Long, String> positions(Message recorded) {
        return positionsByEpoch.computeIfAbsent(recorded.fields().getOrDefault("epoch", epoch), key -> new TreeMap<>());
    }

    private static String key(String connection, Message recorded, String field) {
        String scope =
                switch (field) {
                    case "session" -> connection + recorded.get("epoch");
                    case "sub" -> connection;
                    default -> "";
                };
        return scope + " " + field + "=" + recorded.get(field);
    }

    /** Each value's path and type, such as {@code /clients/[]/pid:Long}. */
    private static Set<String> shape(String status) {
        var paths = new TreeSet<String>();
        addPaths("", Payload.wrap(Field.bytes(status)).data(), paths);
        return paths;
    }

    private static void addPaths(String path, Object value, Set<String> paths) {
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, each) -> addPaths(path + "/" + key, each, paths));
        } else if (value instanceof List<?> list) {
            list.forEach(each -> addPaths(path + "/[]", each, paths));
        } else {
            paths.add(path + ":" + (value == null ? "nil" : value.getClass().getSimpleName()));
        }
    }
}
