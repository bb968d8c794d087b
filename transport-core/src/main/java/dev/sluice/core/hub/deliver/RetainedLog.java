package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.store.Piece;
import dev.sluice.core.hub.store.Place;
import dev.sluice.core.hub.store.Store;
import dev.sluice.core.io.Loop;
import dev.sluice.runtime.RateLimitedLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** All the events that a group can still read: those in the ring, and behind it those in the store, if there is one. */
final class RetainedLog {
    /** The most that one read from the store brings. */
    static final int PIECE_BYTES = 64 * 1024;

    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    final EventLog ring;
    private final Loop loop;
    private final History history;
    private final @Nullable Store store;
    private final RateLimitedLog notices;

    RetainedLog(Parts parts, @Nullable Store store, RateLimitedLog notices) {
        this.ring = parts.log();
        this.loop = parts.loop();
        this.history = parts.history();
        this.store = store;
        this.notices = notices;
    }

    boolean hasStore() {
        return store != null;
    }

    long oldest() {
        return history.oldest();
    }

    /** Reads at most this many bytes of events from the store, and shows them to the receiver on the loop. */
    void read(Place from, long limit, @Nullable TagFilter filter, int bytes, BiConsumer<Piece, ByteBuffer> receiver) {
        Objects.requireNonNull(store).read(reader -> {
            ByteBuffer out = ByteBuffer.allocate(bytes);
            try {
                Piece piece =
                        reader.read(from, limit, (tag, length) -> filter == null || filter.accepts(tag, length), out);
                ByteBuffer read = ByteBuffer.wrap(Arrays.copyOf(out.array(), out.position()));
                loop.execute(() -> receiver.accept(piece, read));
            } catch (IOException e) {
                notices.warn("A group waits, since a file of the store cannot be read just now: " + e);
                loop.execute(() -> loop.schedule(RETRY_NANOS, () -> read(from, limit, filter, bytes, receiver)));
            }
        });
    }
}
