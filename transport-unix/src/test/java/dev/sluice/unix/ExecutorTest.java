package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Handler;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Handlers on a user's pool of one thread that has no queue. */
class ExecutorTest implements UnixUnderTest {
    @Test
    void aPoolThatIsFullIsAskedAgain(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        var rejections = new AtomicInteger();
        ThreadPoolExecutor pool = pool(rig, (task, full) -> {
            rejections.incrementAndGet();
            throw new RejectedExecutionException("full");
        });
        var occupied = new Semaphore(0);
        pool.execute(occupied::acquireUninterruptibly);
        var received = new Recorder();
        bus.subscribe(SubscribeOptions.of("a").withExecutor(pool), received);

        for (int number = 0; number < 1_000; number++) {
            bus.publish("a", Payloads.sized(number, 1_000));
        }
        Await.until("the pool has rejected the handler", () -> rejections.get() > 0);
        occupied.release();

        Expect.inOrder(received.awaitEvents(1_000), 1_000);
    }

    @Test
    void aPoolThatHasShutDownEndsTheSubscriptionEvenIfItWouldDropTheTaskInSilence(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        ThreadPoolExecutor pool = pool(rig, new ThreadPoolExecutor.CallerRunsPolicy());
        var failure = new CompletableFuture<SluiceException>();
        bus.subscribe(SubscribeOptions.of("a").withExecutor(pool), new Handler() {
            @Override
            public void onEvent(Event event) {}

            @Override
            public void onFailure(SluiceException cause) {
                failure.complete(cause);
            }
        });

        pool.shutdown();
        bus.publish("a", Map.of());

        assertThat(Await.result(failure)).hasMessageContaining("rejected its handler");
    }

    @Test
    void aPoolThatWillNotSayWhetherItHasShutDownRunsTheHandler(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        var managed = new ScheduledThreadPoolExecutor(1) {
            @Override
            public boolean isShutdown() {
                throw new IllegalStateException("the container manages this pool");
            }

            @Override
            public void execute(Runnable task) {
                task.run();
            }
        };
        var received = new Recorder();
        bus.subscribe(SubscribeOptions.of("a").withExecutor(managed), received);

        bus.publish("a", Payloads.numbered(0));

        Expect.inOrder(received.awaitEvents(1), 1);
    }

    private static ThreadPoolExecutor pool(Rig rig, RejectedExecutionHandler onFull) {
        var pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>(), onFull);
        rig.<AutoCloseable>closeLater(pool::shutdownNow);
        return pool;
    }
}
