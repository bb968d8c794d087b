package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.nats.client.Message;
import io.nats.client.impl.Headers;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks one JetStream consumer for messages, one request at a time, and notices when it no longer answers. */
final class Puller {
    private static final Duration EXPIRY = Duration.ofSeconds(30);
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);
    private static final Duration SILENCE = Duration.ofSeconds(5);
    private static final int IDLE = 100;
    private static final int EXPIRED = 408;

    private final Link link;
    private final Loop loop;
    private final Listener listener;
    private final String subject;
    private final String inbox;
    private final List<Runnable> onClose;
    private Runnable cancelWatchdog = () -> {};
    private long messagesLeft;
    private long bytesLeft;
    private long heardNanos;
    private boolean gotAny;
    private boolean nextIsLarge;
    private boolean closed;

    interface Listener {
        void onMessage(Message message);

        /** Is told how many messages the consumer has delivered, and how far into the stream it has looked. */
        void onIdle(long delivered, long sequence);

        /** Is told that a request has ended with room to spare. One that is used up ends with its last message. */
        void onPullEnded();

        /** Is told that the consumer is gone or cannot be reached. */
        void onLost();

        void onDenied(Reply denial);
    }

    Puller(Context context, Link link, String consumer, Listener listener) {
        this.link = link;
        this.loop = context.loop();
        this.listener = listener;
        this.subject = "$JS.API.CONSUMER.MSG.NEXT." + context.config().stream() + "." + consumer;
        this.inbox = link.newInbox();
        this.onClose = List.of(
                link.subscribe(inbox, this::onMessage),
                link.watchDenial(subject, () -> listener.onDenied(Reply.without(Reply.Kind.DENIED, subject))));
    }

    boolean isPulling() {
        return messagesLeft > 0;
    }

    /** Asks for at most so many messages and bytes, unless a request is open. A larger message comes alone. */
    void pull(long messages, long bytes) {
        if (closed || messagesLeft > 0) {
            return;
        }
        messagesLeft = nextIsLarge ? 1 : messages;
        bytesLeft = nextIsLarge ? Integer.MAX_VALUE : bytes;
        gotAny = false;
        nextIsLarge = false;
        String request = mapBuilder()
                .put("batch", messagesLeft)
                .put("max_bytes", bytesLeft)
                .put("expires", EXPIRY.toNanos())
                .put("idle_heartbeat", HEARTBEAT.toNanos())
                .toJson();
        link.send(subject, inbox, null, request.getBytes(UTF_8));
        heardNanos = System.nanoTime();
        cancelWatchdog.run();
        watch();
    }

    void close() {
        closed = true;
        cancelWatchdog.run();
        onClose.forEach(Runnable::run);
    }

    private void watch() {
        if (messagesLeft <= 0) {
            return;
        }
        Duration left = SILENCE.minusNanos(System.nanoTime() - heardNanos);
        if (left.isNegative()) {
            listener.onLost();
        } else {
            cancelWatchdog = loop.after(left, this::watch);
        }
    }

    private void onMessage(Message message) {
        if (closed) {
            return;
        }
        heardNanos = System.nanoTime();
        if (message.isStatusMessage()) {
            onStatus(message.getStatus().getCode(), message.getStatus().getMessage(), message.getHeaders());
        } else if (message.isJetStream()) {
            gotAny = true;
            bytesLeft -= message.consumeByteCount();
            messagesLeft = bytesLeft <= 0 ? 0 : messagesLeft - 1;
            listener.onMessage(message);
        } else {
            listener.onLost();
        }
    }

    private void onStatus(int code, String text, @Nullable Headers headers) {
        boolean overflow = text.equalsIgnoreCase("Message Size Exceeds MaxBytes");
        if (code == IDLE) {
            listener.onIdle(number(headers, "Nats-Last-Consumer"), number(headers, "Nats-Last-Stream"));
        } else if (code == EXPIRED || overflow) {
            nextIsLarge = overflow && !gotAny;
            messagesLeft = 0;
            listener.onPullEnded();
        } else if (!text.equalsIgnoreCase("Batch Completed")) {
            listener.onLost();
        }
    }

    private static long number(@Nullable Headers headers, String name) {
        String value = headers == null ? null : headers.getFirst(name);
        return value != null && value.matches("[0-9]{1,18}") ? Long.parseLong(value) : -1;
    }
}
