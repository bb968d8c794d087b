package dev.sluice.core.net;

import dev.sluice.core.io.Budget;
import io.netty.buffer.ByteBuf;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bytes that a paused link has read and its receiver has not, counted against a budget. It belongs to the link's loop. */
final class Unread {
    private final Budget budget;
    private @Nullable ByteBuf kept;

    Unread(Budget budget) {
        this.budget = budget;
    }

    boolean isEmpty() {
        return kept == null;
    }

    /** Copies what is left of a read, so as not to keep its whole buffer, and releases that. */
    void add(ByteBuf read) {
        if (read.isReadable()) {
            int size = read.readableBytes() + (kept == null ? 0 : kept.readableBytes());
            ByteBuf joined = NettyMemory.POOL.directBuffer(size, size);
            if (kept != null) {
                joined.writeBytes(kept);
            }
            drop();
            kept = joined.writeBytes(read);
            budget.add(size);
        }
        read.release();
    }

    /** Lends the bytes to a reader, and keeps what it leaves. A drop meanwhile does not touch them. */
    void lendTo(Consumer<ByteBuf> reader) {
        ByteBuf lent = Objects.requireNonNull(kept);
        kept = null;
        reader.accept(lent);
        kept = lent;
        if (!lent.isReadable()) {
            drop();
        }
    }

    void drop() {
        if (kept != null) {
            budget.add(-kept.capacity());
            kept.release();
            kept = null;
        }
    }
}
