package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Handler;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Pacing never makes a handler wait on itself. Holds are an hour, so a wait that only a hold's end could break fails as a
 * hang. Each relay starts only when the hub has paused, so that a fast machine meets the hard case too.
 */
interface RepublishCases {
    @ParameterizedTest
    @EnumSource
    default void republishingAFloodFromTheSameClientLosesNothing(Relay.Style style, Rig rig) {
        republishOnce(rig, style, Floods.EVENT_SIZE, List::of);
    }

    @ParameterizedTest
    @EnumSource
    default void republishingAFloodFromEightOtherClientsLosesNothing(Relay.Style style, Rig rig) {
        republishOnce(rig, style, Floods.EVENT_SIZE, own -> Stream.generate(rig::bus)
                .limit(8)
                .toList());
    }

    @ParameterizedTest
    @CsvSource({"HANDLER,128", "HANDLER,32768", "FLUSHING_HANDLER,32768", "POLLER,32768"})
    default void republishingLosesNothingFromTinyEventsUpToASixteenthOfTheLog(Relay.Style style, int size, Rig rig) {
        republishOnce(rig, style, size, own -> List.of(own, rig.bus()));
    }

    @ParameterizedTest
    @CsvSource({"HANDLER,true", "HANDLER,false", "FLUSHING_HANDLER,true", "POLLER,false"})
    default void republishingFromAToBToAAtUnequalSpeedsLosesNothing(Relay.Style style, boolean slowA, Rig rig) {
        Hub hub = Floods.smallHub(rig);
        Bus a = rig.bus("hold=1h");
        Bus b = rig.bus("hold=1h");
        Gate gate = rig.gate();
        Handler fast = event -> {};
        Handler slow = event -> {
            gate.pass();
            Thread.sleep(Payloads.numberOf(event) % 8 == 0 ? 1 : 0);
        };
        List<Relay> relays = List.of(
                new Relay(rig, a, style, "in/", "toB/", slowA ? slow : fast),
                new Relay(rig, b, style, "toB/", "out/", slowA ? fast : slow));

        floodThrough(rig, hub, gate, Floods.EVENT_SIZE, List.of(a), a, relays);
    }

    @Test
    default void aHandlerThatAmplifiesWithoutEndGetsANamedErrorAndTheBusCarriesOn(Rig rig) {
        Floods.smallHub(rig);
        Bus bus = rig.bus("hold=1h", "publishTimeout=100ms");
        var error = new CompletableFuture<SluiceException>();
        var amplifier = new Recorder(event -> amplify(bus, event, error));
        bus.subscribe("echo", amplifier);

        bus.publish("echo", Payloads.sized(0, Floods.EVENT_SIZE));

        assertThat(Await.result(error).reason()).isEqualTo(Reason.QUEUE_FULL);
        carriesOn(bus);
        assertThat(amplifier.gaps()).isEmpty();
    }

    @Test
    default void aHandlerThatAmplifiesWithoutEndWaitsNoLongerThanItsHold(Rig rig) {
        Floods.smallHub(rig);
        Bus bus = rig.bus("hold=100ms", "publishTimeout=1h");
        var error = new CompletableFuture<SluiceException>();
        var amplifier = new Recorder(event -> amplify(bus, event, error));
        Subscription subscription = bus.subscribe("echo", amplifier);

        bus.publish("echo", Payloads.sized(0, Floods.EVENT_SIZE));

        Await.until(
                "it is told by an error or a gap",
                () -> error.isDone() || !amplifier.gaps().isEmpty());
        subscription.close();
        carriesOn(bus);
    }

    private static void amplify(Bus bus, Event event, CompletableFuture<SluiceException> error) {
        try {
            for (int i = 0; i < 3 && !error.isDone(); i++) {
                bus.publish(event.tag(), event.payload());
            }
        } catch (SluiceException e) {
            error.complete(e);
        }
    }

    private static void carriesOn(Bus bus) {
        Inbox inbox = bus.inbox(SubscribeOptions.of("after").withHold(Duration.ofHours(1)));
        Await.until("the queue has room", () -> bus.tryPublish("after", Payloads.numbered(0)));
        assertThat(Await.event(inbox).tag()).isEqualTo("after");
    }

    private static void republishOnce(Rig rig, Relay.Style style, int size, Function<Bus, List<Bus>> sources) {
        Hub hub = Floods.smallHub(rig);
        Bus bus = rig.bus("hold=1h");
        Gate gate = rig.gate();
        var relay = new Relay(rig, bus, style, "in/", "out/", event -> gate.pass());

        floodThrough(rig, hub, gate, size, sources.apply(bus), bus, List.of(relay));
    }

    private static void floodThrough(
            Rig rig, Hub hub, Gate gate, int size, List<Bus> sources, Bus sink, List<Relay> relays) {
        int total = 4 * Floods.LOG_SIZE / size;
        int each = total / sources.size();
        var out = new Recorder();
        sink.subscribe("out/*", out);
        List<Future<Boolean>> floods = IntStream.range(0, sources.size())
                .mapToObj(i -> rig.run(() -> Floods.send(sources.get(i), "in/" + i, each, size)))
                .toList();
        Floods.awaitPause(hub);
        gate.open();

        Await.until("the flood has passed through", () -> {
            relays.forEach(Relay::check);
            return out.size() >= total;
        });

        floods.forEach(Await::result);
        out.awaitEvents(total).stream()
                .collect(Collectors.groupingBy(Event::tag))
                .forEach((tag, own) -> Expect.inOrder(own, each));
        assertThat(Floods.expiredHolds(hub)).isZero();
    }
}
