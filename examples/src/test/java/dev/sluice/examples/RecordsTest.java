package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Inbox;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RecordsTest extends OnABus {
    enum Outcome {
        CHANGED,
        FAILED
    }

    record Step(String name, Outcome outcome, double seconds) {}

    record JobReturn(long id, int retcode, List<Step> steps) {}

    @Test
    void aNestedRecordTravelsAsAPlainMap() {
        var sent = new JobReturn(42, 0, List.of(new Step("nginx", Outcome.CHANGED, 0.5)));
        Inbox inbox = bus.inbox("job/*");

        bus.publish("job/42/ret", Records.toPayload(sent));

        Event event = (Event) inbox.poll(HANG);
        assertThat(Records.fromEvent(event, JobReturn.class)).isEqualTo(sent);
        assertThat(event.data().getList("steps"))
                .isEqualTo(List.of(Map.of("name", "nginx", "outcome", "CHANGED", "seconds", 0.5)));
    }

    record Times(
            Instant at,
            Duration took,
            LocalDate day,
            LocalTime hour,
            LocalDateTime local,
            OffsetDateTime offset,
            ZonedDateTime zoned) {}

    @SuppressWarnings("ArrayRecordComponent") // The test compares field by field.
    record Invoice(
            UUID id,
            BigDecimal amount,
            BigInteger serial,
            float rate,
            char grade,
            byte[] signature,
            URI link,
            Optional<String> note,
            Optional<Long> absent,
            String missing,
            Set<Outcome> outcomes,
            Map<Integer, BigDecimal> lines,
            Times times) {}

    record Stamped(Instant at, BigDecimal amount) {}

    @Test
    void theUsualFieldTypesComeBackExactly() {
        ZonedDateTime when = ZonedDateTime.parse("2026-03-02T10:15:04.123456789+01:00[Europe/Paris]");
        var times = new Times(
                when.toInstant(),
                Duration.ofNanos(1_500_000_001),
                when.toLocalDate(),
                when.toLocalTime(),
                when.toLocalDateTime(),
                when.toOffsetDateTime(),
                when);
        var sent = new Invoice(
                new UUID(1, 2),
                new BigDecimal("12345678901234567890.10"),
                BigInteger.TEN.pow(30),
                0.1f,
                'A',
                new byte[] {0, -1},
                URI.create("urn:invoice:42"),
                Optional.of("paid"),
                Optional.empty(),
                null,
                Set.of(Outcome.FAILED),
                Map.of(1, new BigDecimal("1E+3")),
                times);
        Inbox inbox = bus.inbox("invoice");

        bus.publish("invoice", Records.toPayload(sent));

        Event event = (Event) inbox.poll(HANG);
        assertThat(Records.fromEvent(event, Invoice.class))
                .usingRecursiveComparison()
                .isEqualTo(sent);
        assertThat(event.data().get("amount")).isEqualTo("12345678901234567890.10");
        assertThat(event.data().get("signature")).isEqualTo(new byte[] {0, -1});
        assertThat(((Map<?, ?>) event.data().get("times")).get("at")).isEqualTo("2026-03-02T09:15:04.123456789Z");
    }

    @Test
    void anotherSendersTimestampAndNumberAreRead() {
        Instant at = Instant.parse("2026-03-02T09:15:04.127Z");
        Inbox inbox = bus.inbox("a");

        bus.publish("a", Map.of("at", at, "amount", 19.99));

        assertThat(Records.fromEvent((Event) inbox.poll(HANG), Stamped.class))
                .isEqualTo(new Stamped(at, new BigDecimal("19.99")));
    }

    @Test
    void aKeyThatANewerSenderAddedIsIgnored() {
        Inbox inbox = bus.inbox("job/*");

        bus.publish("job/42/ret", Map.of("id", 42, "retcode", 1, "steps", List.of(), "host", "web1"));

        assertThat(Records.fromEvent((Event) inbox.poll(HANG), JobReturn.class))
                .isEqualTo(new JobReturn(42, 1, List.of()));
    }
}
