package dev.sluice.salt;

import dev.sluice.Bus;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.spi.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** The shared client, with each payload made fit for Salt on the thread that publishes it. Thread-safe. */
final class SaltBus implements Bus {
    private final Bus client;
    private final SaltConfig config;

    SaltBus(Bus client, SaltConfig config) {
        this.client = client;
        this.config = config;
    }

    private Payload outgoing(String tag, Payload payload) {
        if (payload.size() > config.maxEventSize()) {
            throw new SluiceException(
                    SluiceException.Reason.TOO_LARGE,
                    "the payload of " + Text.quote(tag) + " is " + payload.size() + " bytes and the limit is "
                            + config.maxEventSize() + "; send less, or raise maxEventSize in the address");
        }
        return OutgoingPayload.of(payload, Instant.now());
    }

    @Override
    public void publish(String tag, Payload payload) {
        client.publish(tag, outgoing(tag, payload));
    }

    @Override
    public boolean tryPublish(String tag, Payload payload) {
        return client.tryPublish(tag, outgoing(tag, payload));
    }

    @Override
    public CompletableFuture<Void> publishWithReceipt(String tag, Payload payload) {
        return client.publishWithReceipt(tag, outgoing(tag, payload));
    }

    @Override
    public void flush() {
        client.flush();
    }

    @Override
    public void flush(Duration timeout) {
        client.flush(timeout);
    }

    @Override
    public Subscription subscribe(SubscribeOptions options, Handler handler) {
        return client.subscribe(options, handler);
    }

    @Override
    public CompletableFuture<Subscription> subscribeAsync(SubscribeOptions options, Handler handler) {
        return client.subscribeAsync(options, handler);
    }

    @Override
    public Inbox inbox(SubscribeOptions options) {
        return client.inbox(options);
    }

    @Override
    public CompletableFuture<Inbox> inboxAsync(SubscribeOptions options) {
        return client.inboxAsync(options);
    }

    @Override
    public Status status() {
        return client.status();
    }

    @Override
    public void close() {
        client.close();
    }
}
