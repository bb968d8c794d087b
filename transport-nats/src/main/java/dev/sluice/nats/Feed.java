package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;

import io.nats.client.Message;
import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One short-lived consumer, which streams a subscription's messages over one link. It takes no acknowledgements. If a
 * message goes missing on the way, the feed is lost, and the subscription makes another from its own position.
 */
final class Feed implements Puller.Listener {
    /** What the names of these consumers start with. The client's id and a number follow. */
    static final String PREFIX = "sluice-sub-";

    /** The server deletes a consumer that nobody has asked for this long, such as that of a client that was killed. */
    private static final Duration ABANDONED_AFTER = Duration.ofSeconds(30);

    private static final AtomicLong NUMBERS = new AtomicLong();

    private final Context context;
    private final Link link;
    private final Listener listener;
    private final String name;
    private @Nullable Puller puller;
    private long delivered;
    private boolean creating;
    private boolean closed;

    interface Listener {
        /** Is told the sequence number after which the consumer starts. */
        void onStarted(long sequence);

        /** Is told of a message, or with null that the consumer has found none up to that sequence number. */
        void onArrival(long sequence, @Nullable Message message);

        void onPullEnded();

        void onLost();

        void onRefused(Reply refusal);
    }

    Feed(Context context, Link link, Listener listener) {
        this.context = context;
        this.link = link;
        this.listener = listener;
        this.name = PREFIX + context.id() + "-" + NUMBERS.incrementAndGet();
    }

    /** Completes the configuration of a consumer that lives in one server's memory. */
    static MapBuilder ephemeral(MapBuilder start, String name) {
        return start.put("name", name)
                .put("ack_policy", "none")
                .put("mem_storage", true)
                .put("num_replicas", 1)
                .put("inactive_threshold", ABANDONED_AFTER.toNanos());
    }

    void open(Selection selection, MapBuilder start) {
        String stream = context.config().stream();
        MapBuilder config = ephemeral(start, name)
                .put("description", selection.describe(context.name()))
                .put("filter_subject", selection.filter)
                .put("max_waiting", 2);
        creating = true;
        link.call(
                selection.createApi(stream, name),
                mapBuilder().put("stream_name", stream).put("config", config),
                Link.PATIENCE,
                this::onCreated);
    }

    boolean isPulling() {
        return puller != null && puller.isPulling();
    }

    /** Asks for messages that take at most this much of a window: half for their bytes, and half for their objects. */
    void pull(long bytes) {
        if (puller != null) {
            puller.pull(bytes / NatsEvent.OVERHEAD / 2 + 1, bytes / 2 + 1);
        }
    }

    /** Deletes the consumer, over a newer link if its own is cut. */
    void close() {
        closed = true;
        if (puller != null) {
            puller.close();
        }
        if (!creating) {
            context.stream().deleteConsumer(name);
        }
    }

    @Override
    public void onMessage(Message message) {
        if (message.metaData().consumerSequence() == ++delivered) {
            listener.onArrival(message.metaData().streamSequence(), message);
        } else {
            listener.onLost();
        }
    }

    @Override
    public void onIdle(long count, long sequence) {
        if (count == delivered) {
            listener.onArrival(sequence, null);
        } else {
            listener.onLost();
        }
    }

    @Override
    public void onPullEnded() {
        listener.onPullEnded();
    }

    @Override
    public void onLost() {
        listener.onLost();
    }

    @Override
    public void onDenied(Reply denial) {
        listener.onRefused(denial);
    }

    private void onCreated(Reply reply) {
        creating = false;
        if (closed) {
            context.stream().deleteConsumer(name);
        } else if (reply.isOk()) {
            puller = new Puller(context, link, name, this);
            listener.onStarted(StartPoint.foundIn(reply));
        } else if (reply.isRefusal()) {
            listener.onRefused(reply);
        } else {
            listener.onLost();
        }
    }
}
