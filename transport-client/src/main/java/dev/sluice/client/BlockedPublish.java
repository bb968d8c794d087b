package dev.sluice.client;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.consumer.ConsumerState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * An event whose publisher is waiting for room. Whoever makes the room queues the event, so that nobody can overtake it
 * while its thread wakes up. The outbox's lock guards it.
 */
final class BlockedPublish {
    final String tag;
    final Payload payload;
    final @Nullable Extras extras;
    final @Nullable ConsumerState consumer;
    final @Nullable CompletableFuture<Void> receipt;

    /** Opens when the event is queued, or refused. */
    final CountDownLatch decided = new CountDownLatch(1);

    /** Is run then, under the outbox's lock, for a publisher that has no thread to wait with. */
    Runnable onDecided = () -> {};

    @Nullable
    SluiceException refusal;

    BlockedPublish(
            String tag,
            Payload payload,
            @Nullable Extras extras,
            @Nullable ConsumerState consumer,
            @Nullable CompletableFuture<Void> receipt) {
        this.tag = tag;
        this.payload = payload;
        this.extras = extras;
        this.consumer = consumer;
        this.receipt = receipt;
    }
}
