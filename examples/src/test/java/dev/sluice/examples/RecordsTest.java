package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Inbox;
import java.util.List;
import java.util.Map;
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

    @Test
    void aKeyThatANewerSenderAddedIsIgnored() {
        Inbox inbox = bus.inbox("job/*");

        bus.publish("job/42/ret", Map.of("id", 42, "retcode", 1, "steps", List.of(), "host", "web1"));

        assertThat(Records.fromEvent((Event) inbox.poll(HANG), JobReturn.class))
                .isEqualTo(new JobReturn(42, 1, List.of()));
    }
}
