package dev.sluice.contract;

import static dev.sluice.contract.Payloads.CHUNK;
import static dev.sluice.contract.Payloads.DEFAULT_CAP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Events arrive whole up to {@code maxEventSize}, and are refused above it. */
interface SizeCases {
    @Test
    default void oneByteOverTheCapFailsAtTheSenderAndTheConnectionLivesOn(Rig rig) {
        Hub hub = rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");
        Payload over = Payloads.sized(0, DEFAULT_CAP + 1);

        assertThat(Expect.failure(Reason.TOO_LARGE, () -> bus.publish("big", over)))
                .hasMessageContainingAll("1048577", "1048576", "maxEventSize");
        Expect.failure(Reason.TOO_LARGE, () -> bus.tryPublish("big", over));
        Expect.failure(Reason.TOO_LARGE, () -> Await.result(bus.publishWithReceipt("big", over)));

        roundTrip(bus, inbox, DEFAULT_CAP);
        bus.flush();
        assertThat(hub.status().disconnects()).isEmpty();
    }

    @Test
    default void anEventQueuedBeforeTheCapIsKnownFailsThroughItsReceiptOrOneFlush(Rig rig) {
        Bus bus = rig.bus("lazy=true");
        bus.publish("a", Payloads.numbered(0));
        CompletableFuture<Void> receipt = bus.publishWithReceipt("a", Payloads.sized(-1, 2 * CHUNK + 1));
        bus.publish("a", Payloads.sized(-2, 2 * CHUNK + 2));
        bus.publish("a", Payloads.numbered(1));

        rig.hub("maxEventSize=128KiB");

        assertThat(Expect.failure(Reason.TOO_LARGE, () -> Await.result(receipt)))
                .hasMessageContainingAll("131073", "131072", "maxEventSize");
        assertThat(Expect.failure(Reason.TOO_LARGE, bus::flush)).hasMessageContaining("131074");
        bus.flush();
        var received = new Recorder();
        bus.subscribe(SubscribeOptions.of("*").fromStart(), received);
        Expect.inOrder(received.awaitEvents(2), 2);
    }

    @Test
    default void fourMebibytesArriveByteForByteUnderACapOfSixteen(Rig rig) {
        rig.hub("maxEventSize=16MiB");

        roundTrip(rig.bus(), rig.bus().inbox("*"), 4 << 20);
    }

    @Test
    default void aLargestEventGetsThroughASmallerQueueAndWindow(Rig rig) {
        rig.hub();
        var received = new Recorder();
        rig.bus("window=64KiB", "hold=1h").subscribe("*", received);

        Floods.send(rig.bus("queueSize=64KiB"), "big", 3, DEFAULT_CAP);

        Expect.inOrder(received.awaitEvents(3), 3);
    }

    @Test
    default void sizesAroundEveryChunkBoundaryRoundTrip(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = rig.bus().inbox("*");

        // Headers move the first cuts forward by an amount that only the transport knows, so every size is tried there.
        for (int boundary = CHUNK; boundary <= DEFAULT_CAP; boundary += CHUNK) {
            int below = boundary <= 2 * CHUNK ? 128 : 1;
            for (int size = boundary - below; size <= Math.min(boundary + 1, DEFAULT_CAP); size++) {
                roundTrip(bus, inbox, size);
            }
        }
    }

    @Test
    default void largeAndSmallEventsKeepTheirOrder(Rig rig) {
        rig.hub();
        var received = new Recorder();
        rig.bus("hold=1h").subscribe("*", received);
        Bus bus = rig.bus();
        List<Payload> sent = IntStream.range(0, 60)
                .mapToObj(i -> Payloads.sized(i, i % 3 == 0 ? i * 5000 + CHUNK : 40))
                .toList();

        sent.forEach(payload -> bus.publish("a", payload));

        assertThat(received.awaitEvents(sent.size())).extracting(Event::payload).isEqualTo(sent);
    }

    private static void roundTrip(Bus bus, Inbox inbox, int size) {
        Payload payload = Payloads.sized(size, size);
        bus.publish("big", payload);
        assertThat(Await.event(inbox).payload()).isEqualTo(payload);
    }
}
