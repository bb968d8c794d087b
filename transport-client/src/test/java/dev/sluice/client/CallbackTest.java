package dev.sluice.client;

import static dev.sluice.client.ManualSession.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Capability;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.runtime.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** How the bus runs users' code, and what it tells them. */
class CallbackTest {
    private static final InheritableThreadLocal<String> USER = new InheritableThreadLocal<>();

    @Test
    void eachCallbackHasTheClassLoaderOfTheCodeThatAskedForItAndNobodysThreadLocals() {
        ClassLoader connector = new ClassLoader("connector", null) {};
        ClassLoader subscriber = new ClassLoader("subscriber", null) {};
        List<String> seen = new CopyOnWriteArrayList<>();
        Options options = Options.defaults().withListener((state, cause) -> seen.add(context("listener")));
        USER.set("stranger");
        try (ManualSession session = within(connector, () -> new ManualSession(options))) {
            within(subscriber, () -> session.bus.subscribe("*", event -> seen.add(context("handler"))));
            CompletableFuture<Void> continued =
                    session.bus.publishWithReceipt("a", bytes(1)).thenRun(() -> seen.add(context("receipt")));

            session.client.onConnected();
            session.deliver(1);
            session.accept(1);

            Waits.until("all have run", () -> continued.isDone() && seen.size() == 3);
            assertThat(seen)
                    .containsExactlyInAnyOrder(
                            "listener connector null", "handler subscriber null", "receipt connector null");
        } finally {
            USER.remove();
        }
    }

    @Test
    void blockedHandlersTakeAtMost1024ThreadsAndStarveNeitherReceiptsNorTheTransport() {
        var release = new Semaphore(0);
        var entered = new AtomicInteger();
        try (var session = new ManualSession()) {
            for (int i = 0; i < 1030; i++) {
                session.bus.subscribe("*", event -> {
                    entered.incrementAndGet();
                    release.acquire();
                });
            }
            session.deliver(1);
            Waits.until("the limit is reached", () -> entered.get() >= 1024);

            CompletableFuture<Void> receipt = session.bus.publishWithReceipt("a", bytes(1));
            session.accept(1);
            Waits.result(receipt);
            assertThat(Waits.result(CompletableFuture.supplyAsync(entered::get, session.client.executor())))
                    .isEqualTo(1024);

            release.release(1030);
            Waits.until("the rest have had their turn", () -> entered.get() == 1030);
        }
    }

    @Test
    void theStepsOfACloseShareOneDeadline() {
        var session = new ManualSession("closeTimeout=1s");
        session.stopped = new CompletableFuture<>();
        session.bus.publish("a", bytes(1));

        assertThatThrownBy(session.bus::close)
                .as("a session that has not stopped may still send it")
                .hasMessageContaining("outcome is unknown");

        assertThat(session.timeToRelease).isZero();
    }

    @Test
    void aSessionThatCannotGoOnClosesTheBusLoudly() {
        var told = new CompletableFuture<SluiceException>();
        try (var session = new ManualSession(Options.defaults().withListener((state, cause) -> told.complete(cause)))) {
            Inbox inbox = session.bus.inbox("*");

            session.client.onFatal(new OutOfMemoryError("no heap"));

            assertThat(Waits.result(told).reason()).isEqualTo(Reason.FAILED);
            assertThatThrownBy(() -> inbox.poll(Duration.ZERO)).hasMessageContaining("OutOfMemoryError");
            assertThatThrownBy(() -> session.bus.publish("a", bytes(1))).hasMessageContaining("OutOfMemoryError");
        }
    }

    @Test
    void aLazyClientsListenerHearsEachNewReasonWhyItIsNotConnected() {
        List<String> heard = new CopyOnWriteArrayList<>();
        Options options = Options.defaults()
                .withListener((state, cause) -> heard.add(state + (cause == null ? "" : " " + cause.getMessage())));
        try (var session = new ManualSession(options)) {
            for (String reason : List.of("UNREACHABLE a", "UNREACHABLE b", "DENIED c", "DENIED c", "DENIED d")) {
                String[] parts = reason.split(" ", 2);
                session.client.onDisconnected(new SluiceException(Reason.valueOf(parts[0]), parts[1]));
            }
            session.client.onConnected();

            Waits.until("it hears of the connection", () -> heard.contains("CONNECTED"));
            assertThat(heard).containsExactly("DISCONNECTED a", "DISCONNECTED c", "DISCONNECTED d", "CONNECTED");
        }
    }

    @Test
    void anOptionThatTheSessionDoesNotKnowIsRefusedByName() {
        try (var session = new ManualSession()) {
            assertThat(session.bus.supports(Capability.RETRY_WHEN_REFUSED)).isFalse();

            assertThatThrownBy(() -> session.bus.inbox(SubscribeOptions.of("*").retryWhenRefused()))
                    .isInstanceOfSatisfying(
                            SluiceException.class, e -> assertThat(e.reason()).isEqualTo(Reason.UNSUPPORTED))
                    .hasMessageContaining("retryWhenRefused");

            assertThat(session.subscriptions).isEmpty();
        }
    }

    private static String context(String what) {
        return what + " " + Thread.currentThread().getContextClassLoader().getName() + " " + USER.get();
    }

    private static <T> T within(ClassLoader context, Supplier<T> action) {
        ClassLoader outer = Threads.swapContext(context);
        try {
            return action.get();
        } finally {
            Threads.swapContext(outer);
        }
    }
}
