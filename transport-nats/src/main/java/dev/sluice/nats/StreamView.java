package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.readDate;
import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readObject;
import static io.nats.client.support.JsonValueUtils.readString;

import io.nats.client.support.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The stream as its leader saw it at one moment.
 *
 * @param link the link over which it was read
 * @param epoch when the stream was created, in nanoseconds
 * @param dropped the sequence number before its oldest message
 * @param last the sequence number of its newest message
 */
record StreamView(Link link, long epoch, long dropped, long last, JsonValue config, JsonValue state) {
    /** The view in an answer to {@code STREAM.INFO}, or null if it came from a replica that has no leader. */
    static @Nullable StreamView of(Link link, JsonValue info) {
        JsonValue config = readObject(info, "config");
        JsonValue state = readObject(info, "state");
        ZonedDateTime created = readDate(info, "created");
        boolean led = readLong(config, "num_replicas", 1) <= 1
                || !readString(readObject(info, "cluster"), "leader", "").isEmpty();
        if (created == null || !led) {
            return null;
        }
        return new StreamView(
                link,
                ChronoUnit.NANOS.between(Instant.EPOCH, created.toInstant()),
                Math.max(0, readLong(state, "first_seq", 0) - 1),
                readLong(state, "last_seq", 0),
                config,
                state);
    }

    /** For how long the server recognises a message that is sent again. */
    Duration duplicateWindow() {
        return Duration.ofNanos(readLong(config, "duplicate_window", 0));
    }

    SizeLimit sizeLimit() {
        long ofStream = readLong(config, "max_msg_size", -1);
        return ofStream > 0 && ofStream < link.maxPayload()
                ? new SizeLimit("the stream's max_msg_size", ofStream)
                : SizeLimit.of(link);
    }
}
