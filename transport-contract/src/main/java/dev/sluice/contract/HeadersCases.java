package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Headers;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Headers stay with their event, within their limits. */
interface HeadersCases {
    @Test
    default void headersArriveInOrderWithTheirEventAndNoOther(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("trace", "4bf9");
        headers.put("Empty", "");
        headers.put("city", "K\u00f6ln: a=b");

        bus.publish("a", Payloads.numbered(0));
        bus.publish("a", Payloads.numbered(1), headers);
        bus.publish("a", Payloads.numbered(2), Map.of());

        assertThat(bus.supports(Capability.HEADERS)).isTrue();
        Event before = Await.event(inbox);
        Event event = Await.event(inbox);
        assertThat(before.headers()).isEmpty();
        assertThat(event.headers()).containsExactlyEntriesOf(headers);
        assertThat(event.tag()).isEqualTo("a");
        assertThat(event.payload()).isEqualTo(Payloads.numbered(1));
        assertThat(event.sender()).isEqualTo(before.sender());
        assertThat(Await.event(inbox).headers()).isEmpty();
    }

    @Test
    default void theLargestHeadersGoWithEventsOfAnySize(Rig rig) {
        rig.hub("logSize=256KiB", "maxEventSize=64KiB");
        Bus bus = rig.bus();
        var got = new Recorder();
        rig.bus().subscribe("*", got);
        Map<String, String> headers = new LinkedHashMap<>();
        for (int i = 0; i < Headers.MAX_COUNT; i++) {
            headers.put("h" + (10 + i), "v".repeat(Headers.MAX_BYTES / Headers.MAX_COUNT - 3));
        }
        List<Payload> sent = IntStream.range(0, 200)
                .mapToObj(i -> Payload.wrap(new byte[(64 << 10) >> (i % 17)]))
                .toList();

        // Any four fit into the log, so a transport without holds loses none.
        for (int done = 0; done < sent.size(); done += 4) {
            sent.subList(done, done + 4).forEach(payload -> bus.publish("t".repeat(1024), payload, headers));
            got.awaitEvents(done + 4);
        }

        List<Event> events = got.events();
        assertThat(events).extracting(Event::payload).isEqualTo(sent);
        assertThat(events).extracting(Event::headers).containsOnly(headers);
    }

    @Test
    default void reservedMalformedAndExcessiveHeadersAreRefusedByName(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");
        Map<Map<String, String>, String> mistakes = Map.of(
                Map.of("via", "1"), "reserved",
                Map.of("Origin", "user:root"), "reserved",
                Map.of("sluice-error", ""), "reserved",
                Map.of("a b", ""), "ASCII letters",
                Map.of("a", "x\ny"), "control character",
                Map.of("a", "x".repeat(Headers.MAX_BYTES)), "4097 bytes and the limit is 4096",
                IntStream.range(0, 33).boxed().collect(Collectors.toMap(i -> "h" + i, i -> "")),
                        "33 headers and the limit is 32");

        mistakes.forEach(
                (headers, message) -> assertThatThrownBy(() -> bus.publish("bad", Payloads.numbered(0), headers))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(message));
        Await.result(bus.publishWithReceipt("good", Payloads.numbered(0), Map.of("a", "b")));

        assertThat(Await.event(inbox).tag()).isEqualTo("good");
    }
}
