package dev.sluice.examples;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** The code of docs/api.md. */
class ApiPageTest extends OnABus {
    private final BlockingQueue<String> printed = new LinkedBlockingQueue<>();

    @Test
    void theFirstEventArrives() throws InterruptedException {
        String address = "unix:" + directory.resolve("first");

        try (Hub hub = Hub.bind(address);
                Bus bus = Bus.connect(address)) {
            Inbox inbox = bus.inbox("job/*/run");
            bus.publish("job/42/run", Map.of("id", 42, "file", "/etc/hosts"));
            if (inbox.poll(Duration.ofSeconds(30)) instanceof Event event) {
                print(event.tag() + " asks for " + event.data().getString("file"));
            }
        }

        assertThat(next(1)).containsExactly("job/42/run asks for /etc/hosts");
    }

    @Test
    void aHandlerAnswersAJobThatWasConfirmed() throws Exception {
        Inbox results = bus.inbox("job/*/ret");
        Subscription jobs = bus.subscribe("job/*/run", job -> {
            long id = job.data().getLong("id");
            bus.publish("job/" + id + "/ret", Map.of("id", id, "ok", true));
        });

        Payload job = Payload.of(Map.of("id", 42));
        CompletableFuture<Void> receipt = bus.publishWithReceipt("job/42/run", job);
        receipt.get(30, SECONDS);

        assertThat(((Event) results.poll(HANG)).data()).isEqualTo(Map.of("id", 42L, "ok", true));
        jobs.close();
    }

    @Test
    void aReplayGoesOnAfterItsCursorAcrossARestart() {
        String address = "unix:" + directory.resolve("stored") + "?store=" + directory.resolve("store");
        String cursor;
        try (Hub hub = Hub.bind(address);
                Bus bus = Bus.connect(address)) {
            bus.publish("job/1/ret", Map.of());
            bus.publish("job/2/ret", Map.of());
            cursor = ((Event) bus.inbox(SubscribeOptions.of("*").fromStart()).poll(HANG)).cursor();
        }

        try (Hub hub = Hub.bind(address);
                Bus bus = Bus.connect(address)) {
            SubscribeOptions results = SubscribeOptions.of("job/*/ret");
            Inbox all = bus.inbox(results.fromStart());
            Inbox recent = bus.inbox(results.since(Instant.now().minus(Duration.ofHours(2))));
            Inbox rest = bus.inbox(results.after(cursor));

            assertThat(List.of(all, recent, rest))
                    .map(inbox -> tagOf(inbox.poll(HANG)))
                    .containsExactly("job/1/ret", "job/1/ret", "job/2/ret");
        }
    }

    @Test
    void aHandlerIsToldOfAGap() throws InterruptedException {
        SubscribeOptions results = SubscribeOptions.of("job/*/ret").after("1-0000000000000001-0");

        bus.subscribe(results.withHold(Duration.ofSeconds(30)), new Handler() {
            @Override
            public void onEvent(Event event) {
                print(event.tag());
            }

            @Override
            public void onGap(Gap gap) {
                print("lost events: " + gap.cause());
            }
        });
        bus.publish("job/42/ret", Map.of());

        assertThat(next(2)).containsExactly("lost events: OTHER_HUB", "job/42/ret");
    }

    @Test
    void twoWorkersHandleEachResultOnce() throws InterruptedException {
        bus.publishWithReceipt("job/1/ret", Payload.of(Map.of())).join();
        for (int worker = 0; worker < 2; worker++) {
            SubscribeOptions results = SubscribeOptions.of("job/*/ret").fromStart();
            bus.join(Membership.of("recorders"), results, result -> {
                print(result.tag() + ", attempt " + result.attempt());
            });
        }
        bus.publish("job/2/ret", Map.of());

        assertThat(next(2)).containsExactlyInAnyOrder("job/1/ret, attempt 1", "job/2/ret, attempt 1");
    }

    @Test
    void aRequestIsAnsweredOrFailsByName() throws InterruptedException {
        ask();
        bus.serve("add", request -> {
            long sum = request.data().getLong("a") + request.data().getLong("b");
            return Payload.of(Map.of("sum", sum));
        });
        ask();

        assertThat(next(2)).containsExactly("no sum: NO_SERVER", "the sum is 5");
    }

    @Test
    void aBridgeDeliversWhatWasPublishedWhileTheMasterWasAway() throws Exception {
        String masterAddress = "unix:" + directory.resolve("master");
        Bus master = Bus.connect(masterAddress + "?lazy=true");
        Bridge bridge = bus.bridgeTo(master, BridgeOptions.of("web1", "job/*/ret"));
        bus.publish("job/42/ret", Map.of("ok", true));
        CompletableFuture<Inbox> results =
                master.inboxAsync(SubscribeOptions.of("job/*").fromStart());
        bus.flush();

        try (Hub late = Hub.bind(masterAddress);
                master;
                bridge) {
            assertThat(tagOf(results.get(HANG.toSeconds(), SECONDS).poll(HANG))).isEqualTo("job/42/ret");
        }
    }

    private void ask() {
        try {
            Event reply = bus.request("add", Payload.of(Map.of("a", 2, "b", 3)), Duration.ofSeconds(30));
            print("the sum is " + reply.data().getLong("sum"));
        } catch (SluiceException e) {
            print("no sum: " + e.reason());
        }
    }

    private static String tagOf(Delivery delivery) {
        return delivery instanceof Event event ? event.tag() : String.valueOf(delivery);
    }

    private void print(String line) {
        printed.add(line);
    }

    private List<String> next(int count) throws InterruptedException {
        var lines = new ArrayList<String>();
        while (lines.size() < count) {
            lines.add(printed.poll(HANG.toSeconds(), SECONDS));
        }
        return lines;
    }
}
