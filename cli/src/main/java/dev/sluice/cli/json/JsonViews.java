package dev.sluice.cli.json;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.SluiceException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Lays out the API's objects as maps for {@link JsonWriter}. */
public final class JsonViews {
    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            return type.getRecordComponents();
        }
    };

    private JsonViews() {}

    /** A line of {@code tail}. A payload that cannot be decoded is given as its bytes, with the reason. */
    public static Map<String, @Nullable Object> line(Delivery delivery) {
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        if (!(delivery instanceof Event event)) {
            line.put("gap", plain(delivery));
            return line;
        }
        line.put("tag", event.tag());
        try {
            line.put("data", event.payload().decode(ext -> ext));
        } catch (SluiceException malformed) {
            line.put("error", malformed.getMessage());
            line.put("payload", event.payload());
        }
        Map<String, String> headers = event.headers();
        if (!headers.isEmpty()) {
            line.put("headers", headers);
        }
        String cursor = event.cursor();
        line.put("cursor", cursor.isEmpty() ? null : cursor);
        line.put("time", plain(event.time()));
        line.put("sender", plain(event.sender()));
        return line;
    }

    /** A record's components under their Java names, so that the two cannot drift apart. Durations are in seconds. */
    public static Map<String, @Nullable Object> fields(Record record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (RecordComponent component : COMPONENTS.get(record.getClass())) {
            try {
                fields.put(component.getName(), plain(component.getAccessor().invoke(record)));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("cannot read " + component, e);
            }
        }
        return fields;
    }

    private static @Nullable Object plain(Object value) {
        if (value instanceof Record record) {
            return fields(record);
        } else if (value instanceof List<?> list) {
            return list.stream().map(JsonViews::plain).toList();
        } else if (value instanceof Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT);
        } else if (value instanceof OptionalLong number) {
            return number.isPresent() ? number.getAsLong() : null;
        } else if (value instanceof Optional<?> optional) {
            return optional.map(JsonViews::plain).orElse(null);
        } else if (value instanceof Duration duration) {
            return duration.toNanos() / 1e9;
        }
        return value instanceof Instant ? value.toString() : value;
    }
}
