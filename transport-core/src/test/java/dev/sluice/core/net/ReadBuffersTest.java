package dev.sluice.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.io.Budget;
import dev.sluice.core.io.Loop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.util.concurrent.FastThreadLocal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReadBuffersTest {
    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
    private final Budget budget = new Budget(1);

    @AfterEach
    void endAsALoopDoes() {
        FastThreadLocal.removeAll();
    }

    @Test
    void plainLinksReadIntoOneBufferThatEndsWithTheirLoop() {
        ByteBuf first = nextRead(true);
        first.writeLong(1).release();
        ByteBuf second = nextRead(true);

        assertThat(second).isSameAs(first);
        assertThat(second.readableBytes()).isZero();
        assertThat(second.writableBytes()).isEqualTo(Loop.BATCH_BYTES);
        assertThat(allocator.metric().usedDirectMemory()).isZero();

        second.release();
        endAsALoopDoes();
        assertThat(second.refCnt()).isZero();
    }

    @Test
    void aSpentBudgetMakesReadsSmall() {
        budget.add(1);
        ByteBuf read = nextRead(true);

        assertThat(read.readableBytes()).isZero();
        assertThat(read.maxWritableBytes()).isEqualTo(4096);
        read.release();
    }

    @Test
    void aHandlerThatMayKeepItsReadGetsABufferOfItsOwn() {
        ByteBuf kept = nextRead(false);
        ByteBuf next = nextRead(false);

        assertThat(next).isNotSameAs(kept);
        assertThat(next.writableBytes()).isEqualTo(32 * 1024);
        kept.release();
        next.release();
    }

    @SuppressWarnings("deprecation") // Netty deprecates the handle's type.
    private ByteBuf nextRead(boolean plain) {
        return new ReadBuffers(budget, plain).newHandle().allocate(allocator);
    }
}
