package dev.sluice.contract.socket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A hub in another process is suspended, killed, or runs out of memory; or a client does. */
interface CrashCases extends SocketTransport {
    @Test
    default void aSuspendedHubFillsTheQueueAndThenGetsExactlyWhatWasQueued(Rig rig) throws IOException {
        Child hub = Child.hub(rig);
        Inbox inbox = rig.bus().inbox("*");
        Bus bus = rig.bus("queueSize=256KiB", "publishTimeout=100ms");
        bus.publish("before", Payloads.numbered(0));
        bus.flush(Await.PATIENCE);
        assertThat(Await.event(inbox).tag()).isEqualTo("before");

        hub.signal("STOP");
        int queued = 0;
        // A signal takes a moment to stop every thread, so only a vain wait shows that the queue is full for good.
        for (boolean full = false; !full; ) {
            try {
                bus.publish("queued", Payloads.sized(queued, 1_000));
                queued++;
            } catch (SluiceException e) {
                assertThat(e.reason()).isEqualTo(Reason.QUEUE_FULL);
                full = true;
            }
        }
        assertThat(bus.tryPublish("refused", Payloads.sized(0, 1_000))).isFalse();
        assertThat(Expect.failure(Reason.QUEUE_FULL, () -> bus.publish("refused", Payloads.sized(0, 1_000))))
                .hasMessageContaining("queueSize");
        Expect.failure(Reason.TIMEOUT, () -> bus.flush(Duration.ofMillis(10)));
        hub.signal("CONT");
        bus.flush(Await.PATIENCE);
        bus.publish("after", Payloads.numbered(0));
        bus.flush(Await.PATIENCE);

        assertThat(queued).isPositive();
        for (int number = 0; number < queued; number++) {
            Event event = Await.event(inbox);
            assertThat(event.tag()).isEqualTo("queued");
            assertThat(Payloads.numberOf(event)).isEqualTo(number);
        }
        assertThat(Await.event(inbox).tag()).isEqualTo("after");
    }

    @Test
    default void aKilledHubCostsAGapAndUnknownOutcomesButNoRepeats(Rig rig) throws IOException {
        Child first = Child.hub(rig);
        var received = new Recorder();
        rig.bus("hold=1h").subscribe("load", received);
        Bus bus = rig.bus("queueSize=256KiB");
        Bus withoutReceipts = rig.bus();
        withoutReceipts.publish("other", Payloads.numbered(0));
        withoutReceipts.flush();
        var published = new AtomicInteger();
        var limit = new AtomicInteger(Integer.MAX_VALUE);
        Future<List<CompletableFuture<Void>>> load = rig.call(() -> {
            List<CompletableFuture<Void>> receipts = new ArrayList<>();
            while (published.get() < limit.get()) {
                receipts.add(bus.publishWithReceipt("load", Payloads.sized(published.getAndIncrement(), 4_000)));
            }
            return receipts;
        });
        received.awaitEvents(100);

        // Suspended first, so that some events are sure to be sent and unconfirmed.
        first.signal("STOP");
        Await.until("the hub stops answering", () -> staysUnconfirmed(withoutReceipts));
        first.close();
        // The new hub holds for no subscriber before that is back, so the rest of the load must fit its log.
        limit.set(published.get() + 1_000);
        Child.hub(rig);
        List<CompletableFuture<Void>> receipts = Await.result(load);
        bus.flush();

        Expect.failure(Reason.OUTCOME_UNKNOWN, withoutReceipts::flush);
        List<Integer> unknown = unknownAmong(receipts);
        assertThat(unknown).isNotEmpty();
        long[] sentToTheNewHub = LongStream.range(unknown.get(unknown.size() - 1) + 1L, receipts.size())
                .toArray();
        Await.until("the new hub delivers all", () -> afterTheGap(received).size() >= sentToTheNewHub.length);
        assertThat(afterTheGap(received).stream()
                        .mapToLong(event -> Payloads.numberOf((Event) event))
                        .toArray())
                .isEqualTo(sentToTheNewHub);
        assertThat(received.gaps()).containsExactly(new Gap(Gap.Cause.HUB_RESTARTED, OptionalLong.empty()));
        int before = received.deliveries().indexOf(received.gaps().get(0));
        Expect.inOrder(received.events().subList(0, before), before);
        assertThat((long) before).isLessThanOrEqualTo(sentToTheNewHub[0]);
    }

    private static boolean staysUnconfirmed(Bus bus) {
        bus.publish("other", Payloads.numbered(0));
        try {
            bus.flush(Duration.ofMillis(100));
            return false;
        } catch (SluiceException e) {
            return e.reason() == Reason.TIMEOUT;
        }
    }

    private static List<Delivery> afterTheGap(Recorder received) {
        return received.deliveries().stream()
                .dropWhile(Event.class::isInstance)
                .skip(1)
                .toList();
    }

    private static List<Integer> unknownAmong(List<CompletableFuture<Void>> receipts) {
        List<Integer> unknown = new ArrayList<>();
        for (int number = 0; number < receipts.size(); number++) {
            try {
                Await.result(receipts.get(number));
            } catch (SluiceException e) {
                assertThat(e.reason()).isEqualTo(Reason.OUTCOME_UNKNOWN);
                unknown.add(number);
            }
        }
        return unknown;
    }

    @Test
    default void aHubWhoseLoopRunsOutOfMemoryClosesLoudlyAndFreesItsAddress(Rig rig) {
        List<String> tooSmallForTheLog = List.of("-Xmx32m", "-XX:MaxDirectMemorySize=16m");
        Child hub = Child.start(
                rig, Child.java(tooSmallForTheLog, HubProgram.class, Child.hubAddress(rig, "logSize=1GiB")));
        hub.expect(HubProgram.BOUND);
        assertThat(hub.errors())
                .as("the warning at its start")
                .contains("logSize", "allows 16 MiB", "MaxDirectMemorySize");
        Bus bus = rig.bus("closeTimeout=0");
        Payload payload = Payloads.sized(0, 1 << 20);
        Future<?> flood = rig.run(() -> {
            while (true) {
                bus.publish("flood", payload);
            }
        });

        assertThat(hub.line()).startsWith("FAILED ").contains("OutOfMemoryError");

        flood.cancel(true);
        assertThat(rig.hub().addresses()).hasSize(1);
    }

    @Test
    default void anEventTooLargeForAClientsHeapIsAGapAndCostsNothingElse(Rig rig) {
        int size = 12 << 20;
        rig.hub("maxEventSize=" + size);
        Child client = Child.start(rig, Child.java(List.of("-Xmx12m"), EchoProgram.class, Child.clientAddress(rig)));
        client.expect(EchoProgram.LIVE);
        Bus bus = rig.bus();
        Inbox pongs = bus.inbox("pong");

        bus.publish("ping", Payloads.sized(0, size));
        bus.publish("ping", Payloads.numbered(1));

        client.expect("UNREADABLE 1");
        assertThat(Await.event(pongs).payload()).isEqualTo(Payloads.numbered(1));
    }
}
