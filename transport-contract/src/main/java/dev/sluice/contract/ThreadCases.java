package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.SluiceException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Closing deals with parked handlers under one deadline, and leaves no thread that it can end. */
interface ThreadCases {
    @Test
    default void parkedHandlersAreInterruptedAtOneDeadline(Rig rig) {
        int handlers = 50;
        Duration deadline = Duration.ofMillis(100);
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Hub hub = rig.hub();
        Bus bus = rig.bus("closeTimeout=" + deadline.toMillis() + "ms");
        Gate gate = rig.gate();
        var arrived = new AtomicInteger();
        for (int i = 0; i < handlers; i++) {
            bus.subscribe("parked", event -> {
                arrived.incrementAndGet();
                try {
                    gate.pass();
                } catch (InterruptedException e) {
                    arrived.decrementAndGet();
                }
            });
        }
        Floods.send(bus, "parked", 1, 40);
        Await.until("all handlers are parked", () -> arrived.get() == handlers);

        long start = System.nanoTime();
        try {
            bus.close();
        } catch (SluiceException e) {
            // A handler that is slow to act on its interruption counts as still running.
            assertThat(e).hasMessageContaining("parked");
        }

        // The last fifth of the deadline may be kept for ending threads.
        Duration grace = deadline.minus(deadline.dividedBy(5));
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isBetween(grace, deadline.multipliedBy(handlers));
        Await.until("all handlers are interrupted", () -> arrived.get() == 0);
        hub.close();
        awaitOnly(Set.of(), before);
    }

    @Test
    default void aHandlerThatIgnoresInterruptionIsNamedAndIsTheOnlyThreadLeft(Rig rig) {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Hub hub = rig.hub();
        Bus bus = rig.bus("closeTimeout=50ms");
        var release = new Semaphore(0);
        rig.closeLater(release::release);
        var stubborn = new CompletableFuture<Thread>();
        bus.subscribe("stubborn/*", event -> {
            stubborn.complete(Thread.currentThread());
            release.acquireUninterruptibly();
        });
        Floods.send(bus, "stubborn/1", 1, 40);
        Thread thread = Await.result(stubborn);
        assertThat(startedSince(before)).allMatch(Thread::isDaemon);

        assertThatThrownBy(bus::close).isInstanceOf(SluiceException.class).hasMessageContaining("stubborn/*");
        hub.close();

        awaitOnly(Set.of(thread), before);
        release.release();
        awaitOnly(Set.of(), before);
    }

    private static void awaitOnly(Set<Thread> allowed, Set<Thread> before) {
        try {
            Await.until("the threads end", () -> allowed.containsAll(startedSince(before)));
        } catch (AssertionError e) {
            throw new AssertionError("threads are left: " + startedSince(before), e);
        }
    }

    private static Set<Thread> startedSince(Set<Thread> before) {
        Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
        threads.removeAll(before);
        // The JDK keeps the thread that waited for a server's process, for a minute.
        threads.removeIf(thread -> thread.getName().startsWith("process reaper"));
        return threads;
    }
}
