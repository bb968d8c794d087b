package dev.sluice.contract.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gather;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The settings {@code loops=1} and {@code dispatch=direct} remove thread hops, and bring no deadlock back. */
interface DirectCases extends SocketTransport {
    String ONE_LOOP = "loops=1";
    String DIRECT = "dispatch=direct";

    @ParameterizedTest(name = "sndbuf={0}")
    @ValueSource(strings = {"1", "8KiB", "default", "1MiB"})
    default void aDirectHandlerPublishesAnySizeToItsOwnBusOnAHubWithOneLoop(String sndbuf, Rig rig) {
        SelfSendCases.publishEverySizeToOwnBus(rig, sndbuf, ONE_LOOP, DIRECT);
    }

    @Test
    default void theSettingsChooseTheThreadsWhichEndWithTheirOwners(Rig rig) {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Hub hub = rig.hub(ONE_LOOP);
        Bus first = rig.bus(DIRECT);
        Bus second = rig.bus(DIRECT);

        Thread firstReader = inHandler(first, Thread::currentThread);
        Thread secondReader = inHandler(second, Thread::currentThread);
        Set<Thread> hubLoops = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().startsWith("sluice-hub-"))
                .collect(Collectors.toSet());
        first.close();
        second.close();
        hub.close();

        assertThat(List.of(firstReader, secondReader))
                .doesNotHaveDuplicates()
                .allMatch(thread -> thread.getName().startsWith("sluice-direct-reader-") && !thread.isAlive());
        assertThat(hubLoops).singleElement().matches(thread -> !thread.isAlive());
    }

    @Test
    default void everyCallThatWouldWaitFailsAtOnceAndLeavesTheBusUsable(Rig rig) {
        Hub hub = rig.hub(ONE_LOOP);
        Bus bus = rig.bus(DIRECT);
        Inbox empty = bus.inbox("nothing");
        Bus hubless = rig.connect(rig.freshAddress(), rig.clientOptions("lazy=true", "queueSize=1", "closeTimeout=0"));
        Duration hour = Duration.ofHours(1);
        List<Runnable> waits = List.of(
                bus::status,
                bus::close,
                () -> bus.subscribe("a", event -> {}),
                () -> bus.inbox("a"),
                () -> bus.inboxAsync(SubscribeOptions.of("a")).join(),
                () -> empty.poll(hour),
                () -> hubless.publishWithReceipt("a", Payloads.numbered(0))
                        .thenRun(() -> {})
                        .join(),
                () -> hubless.publish("a", Payloads.numbered(1)),
                () -> hubless.flush(hour),
                () -> bus.request("a", Payloads.numbered(0), hour),
                () -> bus.requestAsync("a", Payloads.numbered(0), hour).join(),
                hub::awaitClosed,
                hub::status,
                hub::close,
                rig::bus,
                () -> rig.bind(rig.freshAddress(), rig.hubOptions()));

        List<SluiceException> refusals = inHandler(bus, () -> waits.stream()
                .map(wait -> Expect.failure(Reason.WOULD_BLOCK, wait::run))
                .toList());

        assertThat(refusals).allSatisfy(refusal -> assertThat(refusal).hasMessageContaining("dispatch=direct"));
        assertThat(inHandler(bus, () -> empty.poll(Duration.ZERO) == null)).isTrue();
        assertThat(bus.status().clients()).hasSize(1);
    }

    @Test
    default void aWaitForAServerForPresenceOrForAGatherFailsAtOnce(Rig rig) {
        rig.hub();
        Bus bus = rig.bus(DIRECT);
        Duration hour = Duration.ofHours(1);
        List<Runnable> waits = List.of(
                () -> bus.serve("a", Event::payload),
                () -> bus.serveAsync("b", Event::payload).join(),
                bus::present,
                () -> bus.watchPresence(clients -> {}),
                () -> bus.watchPresenceAsync(clients -> {}).join(),
                () -> Gather.first("ret/{name}", 1).run(bus, "job", Payloads.numbered(0), hour),
                () -> Gather.present("ret/{name}", "*").run(bus, "job", Payloads.numbered(0), hour));

        List<SluiceException> refusals = inHandler(bus, () -> waits.stream()
                .map(wait -> Expect.failure(Reason.WOULD_BLOCK, wait::run))
                .toList());

        assertThat(refusals).allSatisfy(refusal -> assertThat(refusal).hasMessageContaining("dispatch=direct"));
        assertThat(refusals.get(0)).hasMessageContaining("a new server");
        Expect.failure(Reason.NO_SERVER, () -> bus.request("a", Payloads.numbered(0), hour));
    }

    @Test
    default void aDirectHandlerThatAmplifiesWithoutEndGetsTheNamedErrorAndTheBusCarriesOn(Rig rig) {
        rig.hub(ONE_LOOP, "logSize=1MiB");
        Bus bus = rig.bus(DIRECT, "hold=1h", "publishTimeout=1h");
        var error = new CompletableFuture<SluiceException>();
        var amplifier = new Recorder(event -> {
            try {
                for (int i = 0; i < 3 && !error.isDone(); i++) {
                    bus.publish("echo", event.payload());
                }
            } catch (SluiceException e) {
                error.complete(e);
            }
        });
        bus.subscribe("echo", amplifier);

        bus.publish("echo", Payloads.sized(0, 4096));

        assertThat(Await.result(error).reason()).isEqualTo(Reason.WOULD_BLOCK);
        bus.flush(Await.PATIENCE);
        assertThat(inHandler(bus, () -> true)).isTrue();
        assertThat(amplifier.gaps()).isEmpty();
    }

    @Test
    default void aDirectHandlerThatBlocksHarmsNoOtherBusAndAnExecutorLiftsTheLimit(Rig rig) {
        rig.hub(ONE_LOOP);
        Bus stuck = rig.bus(DIRECT);
        Gate gate = rig.gate();
        var entered = new CompletableFuture<Boolean>();
        stuck.subscribe("block", event -> {
            entered.complete(true);
            gate.pass();
        });
        stuck.publish("block", Payloads.numbered(0));
        Await.result(entered);

        Bus ordinary = rig.bus();
        Bus direct = rig.bus(DIRECT);
        var executor = Executors.newSingleThreadExecutor();
        rig.closeLater((AutoCloseable) executor::shutdown);

        assertThat(inHandler(ordinary, ordinary::status).clients()).hasSize(3);
        assertThat(inHandler(direct, SubscribeOptions.of("run").withExecutor(executor), direct::status)
                        .clients())
                .hasSize(3);
    }

    @Test
    default void aWrongValueIsRefusedWithTheChoices(Rig rig) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.hub("loops=3"))
                .withMessageContaining("loops");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bus("dispatch=fast"))
                .withMessageContainingAll("dispatch", "direct", "workers");
    }

    private static <T> T inHandler(Bus bus, Callable<T> work) {
        return inHandler(bus, SubscribeOptions.of("run"), work);
    }

    private static <T> T inHandler(Bus bus, SubscribeOptions options, Callable<T> work) {
        var result = new FutureTask<>(work);
        try (Subscription subscription = bus.subscribe(options, event -> result.run())) {
            bus.publish("run", Payloads.numbered(0));
            return Await.result(result);
        }
    }
}
