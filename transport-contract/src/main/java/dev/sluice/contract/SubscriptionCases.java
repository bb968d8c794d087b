package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Handlers, inboxes and executors. */
interface SubscriptionCases {
    @Test
    default void pollReturnsNullWhenNothingComesAndWakesWhenSomethingDoes(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("*");
        assertThat(inbox.poll(Duration.ZERO)).isNull();
        assertThat(inbox.poll(Duration.ofMillis(5))).isNull();
        Blocked poll = Blocked.in(
                rig, () -> assertThat(inbox.poll(Duration.ofHours(1))).isInstanceOf(Event.class));

        bus.publish("a", Map.of());

        Await.result(poll.outcome());
        assertThat(inbox.poll(Duration.ZERO)).isNull();
    }

    @Test
    default void closingAnInboxWakesItsPoller(Rig rig) {
        rig.hub();
        Inbox inbox = rig.bus().inbox("*");
        Blocked poll = Blocked.in(rig, () -> inbox.poll(Duration.ofHours(1)));

        inbox.close();

        poll.expectFailure(Reason.CLOSED);
        Expect.failure(Reason.CLOSED, () -> inbox.poll(Duration.ZERO));
    }

    @Test
    default void anOwnExecutorRunsTheHandlerOneEventAtATimeAndInOrder(Rig rig) {
        rig.hub();
        ExecutorService pool = Executors.newFixedThreadPool(4, task -> new Thread(task, "own-executor"));
        rig.closeLater(pool::shutdownNow);
        Set<String> threads = ConcurrentHashMap.newKeySet();
        var running = new AtomicInteger();
        var overlaps = new AtomicInteger();
        var received = new Recorder(event -> {
            overlaps.addAndGet(running.getAndIncrement());
            threads.add(Thread.currentThread().getName());
            running.decrementAndGet();
        });
        rig.bus("hold=1h").subscribe(SubscribeOptions.of("*").withExecutor(pool), received);

        Floods.send(rig.bus(), "a", 2000, 40);

        Expect.inOrder(received.awaitEvents(2000), 2000);
        assertThat(threads).containsExactly("own-executor");
        assertThat(overlaps).hasValue(0);
    }

    @Test
    default void aHandlerThatBlocksOnADirectExecutorHarmsNoOther(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Gate gate = rig.gate();
        bus.subscribe(SubscribeOptions.of("first").withExecutor(Runnable::run), event -> gate.pass());
        Inbox other = bus.inbox("second");

        bus.publish("first", Map.of());
        gate.awaitArrival();
        bus.publish("second", Map.of());

        assertThat(Await.event(other).tag()).isEqualTo("second");
    }

    @Test
    default void anExecutorThatRejectsEndsItsSubscriptionLoudly(Rig rig) {
        Hub hub = rig.hub();
        Bus bus = rig.bus();
        var received = new Recorder();
        Executor rejecting = task -> {
            throw new RejectedExecutionException("shut down");
        };
        bus.subscribe(SubscribeOptions.of("*").withExecutor(rejecting), received);

        bus.publish("a", Map.of());

        assertThat(received.awaitFailure()).hasMessageContaining("executor");
        Await.until("the hub forgets the subscription", () -> Floods.feeds(hub).isEmpty());
    }
}
