package dev.sluice.core.net;

import dev.sluice.core.io.Budget;
import dev.sluice.core.io.Loop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;
import io.netty.util.concurrent.FastThreadLocal;

/**
 * Gives each read its buffer, and lets a connection read one batch at most before the loop turns to the others.
 *
 * <p>A link is done with a read before the next begins, so all of a loop's plain links share one buffer. Taking a batch
 * from Netty's pool for each read makes the pool allocate, clear and free whole chunks again and again.
 */
final class ReadBuffers extends DefaultMaxMessagesRecvByteBufAllocator {
    /** A handler such as TLS keeps its read buffer while a record is incomplete, so that must be small and its own. */
    static final int FILTERED_READ = 32 * 1024;

    private static final int READS_PER_TURN = 4;

    private static final FastThreadLocal<ByteBuf> SHARED = new FastThreadLocal<>() {
        @Override
        protected ByteBuf initialValue() {
            return Unpooled.directBuffer(Loop.BATCH_BYTES, Loop.BATCH_BYTES);
        }

        @Override
        protected void onRemoval(ByteBuf buffer) {
            buffer.release();
        }
    };

    private final Budget budget;
    private final boolean plain;

    /** A plain channel has no handler that sees the bytes before its link. */
    ReadBuffers(Budget budget, boolean plain) {
        super(READS_PER_TURN);
        this.budget = budget;
        this.plain = plain;
    }

    @Override
    @SuppressWarnings("deprecation") // Netty deprecates the type, and still requires it here.
    public Handle newHandle() {
        return new MaxMessageHandle() {
            @Override
            public int guess() {
                return plain ? budget.allowance() : Math.min(FILTERED_READ, budget.allowance());
            }

            @Override
            public ByteBuf allocate(ByteBufAllocator pool) {
                if (!plain) {
                    return super.allocate(pool);
                }
                // A read fills a buffer to its end, so a smaller one starts further in.
                int start = Loop.BATCH_BYTES - guess();
                return SHARED.get().setIndex(start, start).retain();
            }

            @Override
            public boolean continueReading(UncheckedBooleanSupplier mayHaveMore) {
                return totalBytesRead() < Loop.BATCH_BYTES && super.continueReading(mayHaveMore);
            }
        };
    }
}
