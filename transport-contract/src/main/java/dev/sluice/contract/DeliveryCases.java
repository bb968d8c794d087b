package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each matching event arrives once, intact and in the log's order. */
interface DeliveryCases {
    @Test
    default void anEventArrivesWithItsTagDataTimeAndSender(Rig rig) {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        rig.hub();
        Inbox inbox = rig.bus().inbox("job/*/ret");

        rig.bus("name=web01").publish("job/größe ☃/ret", Map.of("retcode", 0, "lines", List.of("a", "b")));

        Event event = Await.event(inbox);
        assertThat(event.tag()).isEqualTo("job/größe ☃/ret");
        assertThat(event.data().getLong("retcode")).isZero();
        assertThat(event.data().getList("lines")).isEqualTo(List.of("a", "b"));
        assertThat(event.time()).isBetween(before, Instant.now());
        assertThat(event.sender().claimedName()).isEqualTo("web01");
    }

    @Test
    default void subscribersAgreeOnOneOrderThatKeepsEachPublishersOwn(Rig rig) {
        int each = 1000;
        rig.hub();
        var first = new Recorder();
        var second = new Recorder();
        rig.bus("hold=1h").subscribe("*", first);
        rig.bus("hold=1h").subscribe("*", second);
        Bus shared = rig.bus();
        Map<String, Bus> publishers = Map.of("a", shared, "b", shared, "c", rig.bus(), "d", rig.bus());

        publishers.entrySet().stream()
                .map(entry -> rig.run(() -> Floods.send(entry.getValue(), entry.getKey(), each, 40)))
                .toList()
                .forEach(Await::result);

        List<Event> events = first.awaitEvents(4 * each);
        events.stream().collect(Collectors.groupingBy(Event::tag)).forEach((tag, own) -> Expect.inOrder(own, each));
        assertThat(second.awaitEvents(4 * each).stream().map(Event::tag).toList())
                .isEqualTo(events.stream().map(Event::tag).toList());
    }

    @Test
    default void anEventPublishedRightAfterSubscribingIsNeverMissed(Rig rig) {
        int rounds = 10_000;
        int threads = 10;
        int batch = 50;
        rig.hub();
        Bus subscriber = rig.bus("hold=1h");
        Bus publisher = rig.bus();

        for (int wave = 0; wave < rounds; wave += threads * batch) {
            IntStream.iterate(wave, start -> start + batch)
                    .limit(threads)
                    .mapToObj(start -> rig.run(() -> subscribeThenPublish(subscriber, publisher, start, batch)))
                    .toList()
                    .forEach(Await::result);
        }
    }

    @Test
    default void anEventThatMatchesSeveralPatternsComesOnce(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        var received = new Recorder();
        bus.subscribe(SubscribeOptions.of("job/*", "*/ret", "job/1/ret", "host/[a-c]?", "end"), received);

        for (String tag : List.of("job/1/ret", "Job/1", "a/ret/b", "key/ret", "host/b☃", "host/d1", "job/", "end")) {
            bus.publish(tag, Map.of());
        }

        assertThat(received.awaitEvents(5))
                .extracting(Event::tag)
                .containsExactly("job/1/ret", "key/ret", "host/b☃", "job/", "end");
    }

    @Test
    default void aSubscriptionStartsAtThePresent(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Floods.send(bus, "before", 3, 40);
        Inbox inbox = bus.inbox("*");

        bus.publish("after", Map.of());

        assertThat(Await.event(inbox).tag()).isEqualTo("after");
    }

    private static void subscribeThenPublish(Bus subscriber, Bus publisher, int start, int count) {
        List<Inbox> inboxes = new ArrayList<>();
        for (int i = start; i < start + count; i++) {
            inboxes.add(subscriber.inbox("job/" + i));
            publisher.publish("job/" + i, Payloads.numbered(i));
        }
        for (int i = 0; i < count; i++) {
            try (Inbox inbox = inboxes.get(i)) {
                assertThat(Payloads.numberOf(Await.event(inbox))).isEqualTo(start + i);
            }
        }
    }
}
