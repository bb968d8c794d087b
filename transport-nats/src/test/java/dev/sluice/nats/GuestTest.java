package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.GroupFixtures;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GuestTest extends WithServer {
    @Test
    void aHandlerPublishesAnyLegalSizeToItsOwnBus() {
        server.start("");
        Bus bus = rig.bus("queueSize=64KiB", "window=64KiB");
        List<Payload> sent = IntStream.of(
                        19, 29_000, 350_000, (int) bus.status().maxEventSize())
                .mapToObj(size -> Payloads.sized(size, size))
                .toList();
        var received = new Recorder(event -> {
            if (event.tag().equals("go")) {
                sent.forEach(payload -> bus.publish("echo", payload));
                bus.flush();
            }
        });
        bus.subscribe("*", received);

        bus.publish("go", Map.of());

        assertThat(received.awaitEvents(5).subList(1, 5))
                .extracting(Event::payload)
                .isEqualTo(sent);
    }

    @Test
    void closingLeavesNoThreadAndNoConsumerButAGroups() throws Exception {
        server.start("");
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Bus bus = rig.bus("closeTimeout=30s");
        bus.inbox("*");
        bus.status();
        bus.serve("*/ping", Event::payload);
        bus.request("a/ping", Payloads.numbered(0), Await.PATIENCE);
        bus.join(GroupFixtures.WORKERS, GroupFixtures.JOBS, event -> {});
        List<CompletableFuture<Inbox>> opening = IntStream.range(0, 20)
                .mapToObj(i -> bus.inboxAsync(SubscribeOptions.of("job/" + i)))
                .toList();
        Await.result(opening.get(0));

        bus.close();

        Await.until(
                "the threads end",
                () -> before.containsAll(Thread.getAllStackTraces().keySet()));
        assertThat(admin().getConsumerNames("sluice")).containsExactly("sluice-group-workers");
    }

    @Test
    void theStatusShowsTheStreamAndWhoLags() {
        server.start("");
        Bus bus = rig.bus("name=web 01", "window=1");
        bus.inbox(SubscribeOptions.of("job/* x", "job/1"));
        publish(bus, "job/1", 0, 5, 40);
        Await.until(
                "one event fills the window",
                () -> bus.status().clients().get(0).subscriptions().get(0).backlog() == 4);

        Status status = rig.bus().status();

        assertThat(status.traffic().events()).isEqualTo(5);
        assertThat(status.log().size()).isEqualTo(1 << 30);
        Status.Client client = status.clients().get(0);
        assertThat(client.sender().claimedName()).isEqualTo("web 01");
        assertThat(client.self()).isFalse();
        assertThat(client.subscriptions().get(0).patterns()).containsExactly("job/* x", "job/1");
        assertThat(client.subscriptions().get(0).oldestAge()).isPositive();
    }
}
