package dev.sluice.core.net;

import dev.sluice.core.io.Memory;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;

/** Direct memory that can be freed at once, which the JDK's cannot. */
final class NettyMemory {
    /** Named, because Netty's default allocator has changed between versions and can be changed for the whole JVM. */
    static final ByteBufAllocator POOL = PooledByteBufAllocator.DEFAULT;

    private NettyMemory() {}

    /** A block that goes back to the system. */
    static Memory.Block own(int size) {
        return block(Unpooled.directBuffer(size, size));
    }

    /** A block that goes back to the pool. */
    static Memory.Block pooled(int size) {
        return block(POOL.directBuffer(size, size));
    }

    private static Memory.Block block(ByteBuf buffer) {
        return new Memory.Block(buffer.nioBuffer(0, buffer.capacity()), buffer::release);
    }
}
