package dev.sluice.client;

import static dev.sluice.client.ManualSession.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.client.FlowControl.Claim;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The test's own thread polls the source, and so is a consumer when it publishes through the target. */
class FlowControlTest {
    private static final int WINDOW = 8192;
    private static final int QUEUE = 64 << 10;

    /** With the tag and the overhead, such an event costs 1 KiB. */
    private static final int SIZE = 956;

    @AutoClose
    private final ManualSession source = new ManualSession("window=" + WINDOW);

    @AutoClose
    private final ManualSession target = new ManualSession("queueSize=" + QUEUE);

    @Test
    void aConsumerClaimsOnlyWhileItWaits() {
        source.flow().setPressure(2);
        source.poll(1000);
        target.bus.publish("a", bytes(10));
        assertThat(target.flow().claim()).isEqualTo(Claim.NONE);
        assertThat(target.claimChanges).hasValue(0);

        CompletableFuture<Void> receipt = target.bus.publishWithReceipt("b", bytes(10));
        assertThat(target.claimChanges).hasValue(1);
        assertThat(target.flow().claim()).isEqualTo(new Claim(2, WINDOW));
        target.accept(1);
        assertThat(target.claimChanges).hasValue(2);
        assertThat(target.flow().claim().pressure()).isEqualTo(2);
        target.accept(1);

        assertThat(target.claimChanges).hasValue(3);
        assertThat(target.flow().claim()).isEqualTo(Claim.NONE);
        Waits.result(receipt);
    }

    @Test
    void aFlushClaimsUntilItsLastEventIsSettled() {
        source.flow().setPressure(1);
        source.poll(1000);
        target.bus.publish("a", bytes(10));
        assertThatThrownBy(() -> target.bus.flush(Duration.ZERO)).hasMessageContaining("unconfirmed");
        target.bus.publish("later", bytes(10));
        assertThat(target.flow().claim().pressure()).isEqualTo(1);

        target.accept(1);

        assertThat(target.flow().claim()).isEqualTo(Claim.NONE);
    }

    @Test
    void aRefusedTryPublishClaimsUntilTheOldestEventIsSettled() {
        source.flow().setPressure(3);
        source.poll(1 << 20);
        target.fill(SIZE);
        assertThat(target.flow().claim().pressure()).isEqualTo(3);

        target.accept(1);

        assertThat(target.flow().claim()).isEqualTo(Claim.NONE);
    }

    @Test
    void aBlockedConsumersClaimRisesWithItsPressureAndAtTheTopItBorrowsRoom() {
        Waits.Call blocked = Waits.blocked(() -> {
            source.poll(1 << 20);
            target.bus.publish("a", bytes(QUEUE - 100));
            target.bus.publish("b", bytes(1000));
        });
        assertThat(target.claimChanges).hasValue(0);

        source.flow().setPressure(4);
        assertThat(target.claimChanges).hasValue(1);
        assertThat(target.flow().claim().pressure()).isEqualTo(4);
        assertThat(target.queuedTags()).containsExactly("a");
        source.flow().setPressure(9);

        Waits.result(blocked.outcome());
        assertThat(target.queuedTags()).containsExactly("a", "b");
    }

    @Test
    void bothAccountsTogetherHoldAtMostTwiceTheQueueSize() {
        source.flow().setPressure(5);
        Waits.result(
                Waits.blocked(() -> target.bus.publish("fill", bytes(SIZE))).outcome());
        source.poll(1 << 20);

        assertThat(target.fill(SIZE)).isEqualTo(2 * QUEUE / 1024 - 1);
    }

    @Test
    void aThreadThatOncePolledIsOrdinaryWhenItHasPublishedAWindowMore() {
        source.flow().setPressure(2);
        source.poll(100);

        int taken = target.fill(SIZE);

        int asConsumer = (100 + WINDOW) / (SIZE + "fill".length()) + 1;
        assertThat(taken).isEqualTo(asConsumer + QUEUE / 1024);
        assertThat(target.flow().claim()).isEqualTo(Claim.NONE);
    }

    @Test
    void aPollerHasTheHighestPressureOfItsOpenInboxes() {
        source.flow().setPressure(4);
        target.flow().setPressure(1);
        Inbox pressed = source.poll(1000);
        Inbox other = target.poll(1000);
        CompletableFuture<Void> receipt = target.bus.publishWithReceipt("a", bytes(10));
        assertThat(target.flow().claim()).isEqualTo(new Claim(4, WINDOW));
        assertThat(source.subscriptions.get(0).progress().republishes()).isTrue();

        pressed.close();
        assertThat(target.flow().claim().pressure()).isEqualTo(1);
        other.close();

        assertThat(target.flow().claim()).isEqualTo(Claim.NONE);
        assertThat(receipt).isNotDone();
    }

    @Test
    void handlersThatShareAnExecutorShareTheirPressureButItsThreadIsOrdinaryBetweenThem() {
        ExecutorService executor = Executors.newSingleThreadExecutor();
        try {
            source.flow().setPressure(3);
            SubscribeOptions options = SubscribeOptions.of("*").withExecutor(executor);
            source.bus.subscribe(options, event -> {});
            target.bus.subscribe(options, event -> {
                target.bus.publish("a", bytes(10));
                target.bus.flush();
            });
            target.deliver(10);
            Waits.until("the handler claims", () -> target.flow().claim().pressure() == 3);
            target.accept(1);

            Waits.result(CompletableFuture.supplyAsync(() -> target.fill(SIZE), executor));

            assertThat(target.flow().claim()).isEqualTo(Claim.NONE);
        } finally {
            executor.shutdownNow();
        }
    }

    @Test
    void throttledThreadsEarnASixteenthOfWhatConsumersPublish() {
        target.flow().setLogSize(1 << 20);
        target.flow().throttle(true);
        assertThat(target.fill(SIZE)).isEqualTo(4);

        Waits.result(Waits.blocked(() -> {
                    source.poll(1 << 20);
                    for (int i = 0; i < 32; i++) {
                        target.bus.publish("fill", bytes(SIZE));
                    }
                })
                .outcome());
        assertThat(target.fill(SIZE)).isEqualTo(2);
        target.flow().throttle(false);

        assertThat(target.fill(SIZE)).as("up to a 32nd of the log").isEqualTo(32 - 6);
    }
}
