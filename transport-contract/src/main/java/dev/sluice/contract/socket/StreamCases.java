package dev.sluice.contract.socket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** A stream may be split or cut at any byte. */
interface StreamCases extends SocketTransport {
    @Test
    default void handshakesAndEventsMayArriveOneByteAtATime(Rig rig) throws IOException {
        rig.hub();
        var proxy = new Proxy(rig, this);
        proxy.splitAt(offset -> true);
        Bus bus = proxy.bus();
        Inbox inbox = bus.inbox("a/*");

        for (int number = 0; number < 5; number++) {
            bus.publish("a/é", Payloads.sized(number, 20 + number));
        }
        bus.flush();

        for (int number = 0; number < 5; number++) {
            Event event = Await.event(inbox);
            assertThat(event.tag()).isEqualTo("a/é");
            assertThat(event.payload()).isEqualTo(Payloads.sized(number, 20 + number));
        }
    }

    @Test
    default void sizesAroundChunkBoundariesSurviveSplitsThroughEveryHeader(Rig rig) throws IOException {
        int frame = 1 << 16;
        rig.hub();
        var proxy = new Proxy(rig, this);
        Bus bus = proxy.bus();
        Inbox inbox = bus.inbox("a");

        for (int size : new int[] {frame - 64, frame - 16, frame - 1, frame, frame + 1, 2 * frame - 16, 2 * frame}) {
            // Only one event is under way, so each of its frames starts near a multiple of the frame size.
            proxy.splitAt(offset -> (offset + 24) % frame < 72 || offset % 4099 == 0);
            bus.publish("a", Payloads.sized(size, size));
            assertThat(Await.event(inbox).payload()).isEqualTo(Payloads.sized(size, size));
        }
        bus.flush();
    }

    @Test
    default void cutsAtRandomBytesLoseNothingAndRepeatNothing(Rig rig) throws IOException {
        int enoughCuts = 12;
        long seed = Long.getLong("sluice.seed", System.nanoTime());
        Hub hub = rig.hub();
        var upstream = new Proxy(rig, this);
        var downstream = new Proxy(rig, this);
        Bus publisher = upstream.bus("queueSize=512KiB");
        Inbox inbox = downstream.bus("hold=1h").inbox("*");
        upstream.cutAfter(budgets(seed));
        downstream.cutAfter(budgets(seed + 1));

        Future<Integer> published = rig.call(() -> {
            int count = 0;
            while (upstream.cuts() < enoughCuts || downstream.cuts() < enoughCuts) {
                publisher.publish("load", load(count++));
            }
            publisher.publish("end", Payloads.numbered(count));
            publisher.flush();
            return count;
        });

        int received = 0;
        for (Event event = Await.event(inbox); event.tag().equals("load"); event = Await.event(inbox)) {
            assertThat(event.payload())
                    .as("event %d with -Dsluice.seed=%d", received, seed)
                    .isEqualTo(load(received));
            received++;
        }
        assertThat(received).isEqualTo(Await.result(published));
        assertThat(hub.status().traffic().events()).isEqualTo(received + 1);
    }

    /** Mostly small events, with most of the bytes in chunked ones. */
    private static Payload load(int number) {
        return Payloads.sized(number, number % 40 == 39 ? 150_000 : 20 + number % 40 * 50);
    }

    /** In turn: within the first frames or the first TLS flights, then twice anywhere in the load. */
    private static LongSupplier budgets(long seed) {
        var random = new Random(seed);
        var turn = new AtomicInteger();
        return () -> 1
                + random.nextInt(
                        switch (turn.getAndIncrement() % 6) {
                            case 1 -> 60;
                            case 4 -> 3_000;
                            default -> 1_000_000;
                        });
    }
}
