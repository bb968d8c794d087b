package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;
import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readObject;

import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Where a new consumer starts. */
final class StartPoint {
    /** The server counts nanoseconds in 64 bits. */
    private static final Instant LATEST = Instant.parse("2200-01-01T00:00:00Z");

    private StartPoint() {}

    static MapBuilder after(long sequence) {
        return mapBuilder().put("deliver_policy", "by_start_sequence").put("opt_start_seq", sequence + 1);
    }

    static MapBuilder at(Instant time) {
        Instant held = time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time.isAfter(LATEST) ? LATEST : time;
        return mapBuilder()
                .put("deliver_policy", "by_start_time")
                .put("opt_start_time", held.truncatedTo(ChronoUnit.MILLIS).toString());
    }

    /** The sequence number before the first that a consumer will look at, from the answer to its creation. */
    static long foundIn(Reply created) {
        return readLong(readObject(created.body(), "delivered"), "stream_seq", 0);
    }
}
