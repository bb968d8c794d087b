package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.SubscribeOptions;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A fault in user code or in one payload costs that event at most. The bus never stays up and deaf. */
interface FaultCases {
    @Test
    default void deliveryGoesOnWhateverAHandlerThrows(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        var received = new Recorder(event -> {
            switch ((int) Payloads.numberOf(event)) {
                case 0 -> throw new IllegalStateException("thrown on purpose");
                case 1 -> throw new InterruptedException("thrown on purpose");
                case 2 -> throw new AssertionError("thrown on purpose");
                case 3 -> throw new StackOverflowError("thrown on purpose");
                case 4 -> throw new OutOfMemoryError("thrown on purpose");
                default -> {}
            }
        });
        bus.subscribe("*", received);

        Floods.send(bus, "a", 6, 40);

        Expect.inOrder(received.awaitEvents(6), 6);
    }

    @Test
    default void aHandlerThatInterruptsItselfDoesNotInterruptItsNextDelivery(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        List<Boolean> flags = new CopyOnWriteArrayList<>();
        var received = new Recorder(event -> {
            flags.add(Thread.currentThread().isInterrupted());
            Thread.currentThread().interrupt();
        });
        Floods.send(bus, "a", 3, 40);

        bus.subscribe(SubscribeOptions.of("*").fromStart(), received);

        received.awaitEvents(3);
        assertThat(flags).containsExactly(false, false, false);
    }

    @Test
    default void deliveryGoesOnAfterAListenerAndOnGapThrow(Rig rig) {
        Hub first = rig.hub();
        List<State> states = new CopyOnWriteArrayList<>();
        var received = new CompletableFuture<Event>();
        Bus bus = rig.connect(rig.address(), rig.clientOptions().withListener((state, cause) -> {
            states.add(state);
            if (states.size() == 1) {
                throw new AssertionError("thrown on purpose");
            }
        }));
        bus.subscribe("*", new Handler() {
            @Override
            public void onEvent(Event event) {
                received.complete(event);
            }

            @Override
            public void onGap(Gap gap) {
                throw new AssertionError("thrown on purpose");
            }
        });

        first.close();
        rig.hub();
        rig.bus().publish("after", Map.of());

        assertThat(Await.result(received).tag()).isEqualTo("after");
        Await.until("the listener hears of the cut", () -> states.contains(State.DISCONNECTED));
    }

    @Test
    default void aMalformedOrTooDeepPayloadThrowsFromDataForThatEventAlone(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = rig.bus().inbox("*");
        List<Payload> bad = Stream.of(
                        "", // nothing
                        "c1", // a byte that msgpack never uses
                        "9101", // a list, not a map
                        "81a16e", // a key without its value
                        "8000", // a byte after the map
                        "df40000000", // a map that claims 2^30 pairs
                        "81a16ec67fffffff", // bytes that claim 2 GiB
                        nested(257),
                        nested(100_000))
                .map(FaultCases::fromHex)
                .toList();

        for (Payload payload : bad) {
            bus.publish("bad", payload);
            bus.publish("good", fromHex(nested(256)));
        }

        for (Payload payload : bad) {
            Event event = Await.event(inbox);
            assertThat(event.payload()).isEqualTo(payload);
            Expect.failure(Reason.MALFORMED, event::data);
            assertThat(Await.event(inbox).data().containsKey("n")).isTrue();
        }
    }

    private static String nested(int levels) {
        return "81a16e".repeat(levels - 1) + "80";
    }

    private static Payload fromHex(String hex) {
        return Payload.wrap(HexFormat.of().parseHex(hex));
    }
}
