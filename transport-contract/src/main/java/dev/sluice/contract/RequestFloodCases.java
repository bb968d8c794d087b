package dev.sluice.contract;

import static dev.sluice.contract.Await.PATIENCE;
import static dev.sluice.contract.Payloads.numberOf;
import static dev.sluice.contract.Payloads.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Handler;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** No flood, of events or of requests, keeps a handler or a responder from its answer. */
interface RequestFloodCases {
    /** The flood fits into a default log, since a transport without holds may overrun the handler. */
    @Test
    default void aHandlerGetsItsAnswersWhileItsOwnBusIsFlooded(Rig rig) {
        rig.hub();
        askForEachEventOfAFlood(rig);
    }

    /** Fails unless a handler on the rig's hub gets an answer for every event. */
    static void askForEachEventOfAFlood(Rig rig) {
        Bus bus = rig.bus("hold=1h", "queueSize=64KiB");
        bus.serve("echo", Event::payload);
        Queue<Long> answers = new ConcurrentLinkedQueue<>();
        Handler asking = event -> answers.add(numberOf(bus.request("echo", event.payload(), PATIENCE)));
        bus.subscribe("flood", asking);

        Floods.flood(bus, "flood");

        Await.until("every event has its answer", () -> answers.size() == Floods.EVENTS);
        assertThat(answers)
                .containsExactlyElementsOf(
                        LongStream.range(0, Floods.EVENTS).boxed().toList());
    }

    @Test
    default void aResponderGetsItsAnswersWhileItsOwnBusIsFloodedWithRequests(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        bus.serve("inner", Event::payload);
        bus.serve("middle", request -> bus.request("inner", request.payload(), PATIENCE)
                .payload());
        bus.serve("outer", request -> bus.request("middle", request.payload(), PATIENCE)
                .payload());
        Bus other = rig.bus();

        var replies = LongStream.range(0, 1500)
                .mapToObj(n -> (n % 2 == 0 ? bus : other).requestAsync("outer", numbered(n), PATIENCE))
                .toList();

        assertThat(replies)
                .map(reply -> numberOf(Await.result(reply)))
                .isEqualTo(LongStream.range(0, 1500).boxed().toList());
    }

    @Test
    default void aSlowRequestHoldsUpNoOther(Rig rig) {
        rig.hub();
        Gate gate = rig.gate();
        rig.bus().serve("*", request -> {
            if (request.tag().equals("slow")) {
                gate.pass();
            }
            return request.payload();
        });
        Bus bus = rig.bus();
        var slow = bus.requestAsync("slow", numbered(1), PATIENCE);
        gate.awaitArrival();

        assertThat(numberOf(bus.request("quick", numbered(2), PATIENCE))).isEqualTo(2);

        gate.open();
        assertThat(numberOf(Await.result(slow))).isEqualTo(1);
    }
}
