package dev.sluice.examples;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.Event;
import dev.sluice.Payload;
import java.util.Map;

/** Carries records as payloads, with Jackson converting between a record and a map. No JSON text is made. */
final class Records {
    private static final ObjectMapper MAPPER =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    static Payload toPayload(Record value) {
        return Payload.of(MAPPER.convertValue(value, Map.class));
    }

    static <T extends Record> T fromEvent(Event event, Class<T> type) {
        return MAPPER.convertValue(event.data(), type);
    }

    private Records() {}
}
