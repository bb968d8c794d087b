package dev.sluice.core.net;

import dev.sluice.core.io.Loop;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;
import java.util.function.IntSupplier;

/** Sizes each read, and lets a connection read one batch at most before the loop turns to the others. */
final class ReadSizes extends DefaultMaxMessagesRecvByteBufAllocator {
    private static final int READS_PER_TURN = 4;

    private final IntSupplier size;

    ReadSizes(IntSupplier size) {
        super(READS_PER_TURN);
        this.size = size;
    }

    @Override
    @SuppressWarnings("deprecation") // Netty deprecates the type, and still requires it here.
    public Handle newHandle() {
        return new MaxMessageHandle() {
            @Override
            public int guess() {
                return size.getAsInt();
            }

            @Override
            public boolean continueReading(UncheckedBooleanSupplier mayHaveMore) {
                return totalBytesRead() < Loop.BATCH_BYTES && super.continueReading(mayHaveMore);
            }
        };
    }
}
