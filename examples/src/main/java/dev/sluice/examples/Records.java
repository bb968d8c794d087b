package dev.sluice.examples;

import static com.fasterxml.jackson.databind.DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE;
import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES;
import static com.fasterxml.jackson.databind.SerializationFeature.WRITE_DATES_AS_TIMESTAMPS;
import static com.fasterxml.jackson.databind.SerializationFeature.WRITE_DATES_WITH_ZONE_ID;
import static com.fasterxml.jackson.databind.SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.sluice.Event;
import dev.sluice.Payload;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;

/** Carries records as payloads, with Jackson converting between a record and a map. No JSON text is made. */
final class Records {
    private static final JsonFormat.Value AS_TEXT = JsonFormat.Value.forShape(JsonFormat.Shape.STRING);
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModules(new JavaTimeModule(), new Jdk8Module())
            .disable(WRITE_DATES_AS_TIMESTAMPS, WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(WRITE_DATES_WITH_ZONE_ID)
            .disable(ADJUST_DATES_TO_CONTEXT_TIME_ZONE, FAIL_ON_UNKNOWN_PROPERTIES)
            .withConfigOverride(BigDecimal.class, type -> type.setFormat(AS_TEXT))
            .withConfigOverride(BigInteger.class, type -> type.setFormat(AS_TEXT))
            .build();

    static Payload toPayload(Record value) {
        return Payload.of(MAPPER.convertValue(value, Map.class));
    }

    static <T extends Record> T fromEvent(Event event, Class<T> type) {
        return MAPPER.convertValue(event.data(), type);
    }

    private Records() {}
}
