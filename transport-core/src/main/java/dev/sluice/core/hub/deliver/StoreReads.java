package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.store.Piece;
import dev.sluice.core.hub.store.Store;
import dev.sluice.core.hub.store.StoreReader;
import dev.sluice.core.io.Loop;
import dev.sluice.runtime.RateLimitedLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Shares the store's reading thread out among the subscriptions. Two buffers are all the memory that replays take. */
final class StoreReads {
    /** The most that one read returns. */
    static final int PIECE_BYTES = Loop.BATCH_BYTES / 2;

    private static final int BUFFERS = 2;
    private static final int TURNS_PER_PASS = 256;
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Loop loop;
    private final @Nullable Store store;
    private final Scheduler scheduler;
    private final RateLimitedLog notices;
    private final Turns turns = new Turns();
    private final ArrayDeque<ByteBuffer> free = new ArrayDeque<>();

    StoreReads(Loop loop, @Nullable Store store, Scheduler scheduler, RateLimitedLog notices) {
        this.loop = loop;
        this.store = store;
        this.scheduler = scheduler;
        this.notices = notices;
        while (store != null && free.size() < BUFFERS) {
            free.add(ByteBuffer.allocate(PIECE_BYTES));
        }
    }

    /** Gives a subscription one turn, at which it is asked what to read. */
    void request(HubSubscription subscription) {
        turns.add(subscription);
    }

    boolean hasWork() {
        return !turns.isEmpty() && !free.isEmpty();
    }

    /** Starts reads while there are buffers for them. */
    void dispatch() {
        for (int left = TURNS_PER_PASS; left > 0 && store != null && hasWork(); left--) {
            Read read = turns.remove().nextRead();
            if (read != null) {
                ByteBuffer buffer = free.remove().clear();
                store.read(reader -> run(read, reader, buffer));
            }
        }
    }

    /** Runs on the store's reading thread. */
    private void run(Read read, StoreReader reader, ByteBuffer buffer) {
        try {
            Piece piece = read.run(reader, buffer);
            loop.execute(() -> finish(read, piece, buffer));
        } catch (IOException e) {
            notices.warn("A replay waits, since a file of the store cannot be read just now: " + e);
            loop.execute(() -> loop.schedule(RETRY_NANOS, () -> finish(read, null, buffer)));
        }
    }

    private void finish(Read read, @Nullable Piece piece, ByteBuffer buffer) {
        read.finish(piece, buffer.flip());
        free.add(buffer);
        scheduler.wake();
    }

    /** One job for the store's reading thread. */
    interface Read {
        /** Reads into the buffer. It runs on the reading thread, and so may touch nothing of the writer loop's. */
        Piece run(StoreReader reader, ByteBuffer out) throws IOException;

        /** Takes the outcome on the writer loop, or null if the read failed and should be asked for again. */
        void finish(@Nullable Piece piece, ByteBuffer bytes);
    }
}
