package dev.sluice.nats;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.client.Position;
import dev.sluice.syntax.Text;
import io.nats.client.Message;
import io.nats.client.impl.Headers;
import io.nats.client.impl.NatsJetStreamMetaData;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A received message as an event. Immutable.
 *
 * @param position the place after it; none for a request or a reply
 */
record NatsEvent(String tag, Payload payload, @Nullable Headers natsHeaders, Instant time, Position position)
        implements Event {
    /** What an event's objects cost beyond its message's bytes. */
    static final int OVERHEAD = 512;

    /** Makes the event of a message from a stream. */
    static NatsEvent stored(String tag, Message message, long epoch) {
        NatsJetStreamMetaData meta = message.metaData();
        return new NatsEvent(
                tag,
                Payload.wrap(message.getData()),
                message.getHeaders(),
                meta.timestamp().toInstant().truncatedTo(ChronoUnit.MILLIS),
                new Position(epoch, meta.streamSequence()));
    }

    /** Makes the event of a request or a reply. */
    static NatsEvent direct(String tag, Message message) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        return new NatsEvent(tag, Payload.wrap(message.getData()), message.getHeaders(), now, Position.NONE);
    }

    /** The bytes that a message takes of a window. */
    static int costOf(Message message) {
        return (int) message.consumeByteCount() + OVERHEAD;
    }

    @Override
    public Map<String, String> headers() {
        return MessageHeaders.decode(natsHeaders);
    }

    @Override
    public Sender sender() {
        return MessageHeaders.senderOf(natsHeaders);
    }

    @Override
    public String cursor() {
        return position.equals(Position.NONE) ? "" : Cursors.spell(position);
    }

    /** Leaves out the headers, which may be secret. */
    @Override
    public String toString() {
        return "Event[" + Text.quote(tag) + ", " + payload + "]";
    }
}
