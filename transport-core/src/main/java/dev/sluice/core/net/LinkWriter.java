package dev.sluice.core.net;

import dev.sluice.core.io.Budget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.channel.unix.UnixChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A link's outgoing half. With nothing waiting it writes straight to the descriptor, from the caller's buffers and on the
 * caller's thread; only what the socket has no room for is copied and left to Netty. Its monitor keeps a write from
 * meeting the close, after which the descriptor's number could be another file's.
 */
final class LinkWriter {
    private final Channel channel;
    private final Budget budget;
    private final boolean plain;
    private final Runnable onDrained;
    private final Consumer<Throwable> onFailed;
    private final ByteBuffer[] single = new ByteBuffer[1];
    private final ArrayDeque<ByteBuf> waiting = new ArrayDeque<>(2);
    private volatile NettyLoop loop;
    private volatile int backlog;
    private boolean shut;

    /** The callbacks run on the loop. A plain channel has no handler that must see the bytes. */
    LinkWriter(
            Channel channel,
            NettyLoop loop,
            Budget budget,
            boolean plain,
            Runnable onDrained,
            Consumer<Throwable> onFailed) {
        this.channel = channel;
        this.loop = loop;
        this.budget = budget;
        this.plain = plain;
        this.onDrained = onDrained;
        this.onFailed = onFailed;
    }

    void moveTo(NettyLoop target) {
        loop = target;
    }

    int backlog() {
        return backlog;
    }

    synchronized void write(ByteBuffer bytes) {
        single[0] = bytes;
        write(single, 1);
    }

    synchronized void write(ByteBuffer[] parts, int count) {
        if (shut) {
            return;
        }
        if (plain && backlog == 0) {
            try {
                writeDirectly(parts, count);
            } catch (IOException e) {
                fail(e);
                return;
            }
        }
        int left = 0;
        for (int i = 0; i < count; i++) {
            left += parts[i].remaining();
        }
        if (left == 0) {
            return;
        }
        // The pool would leave a thread-local in an application's thread, which keeps Netty's class loader alive.
        ByteBuf copy = loop.inLoop()
                ? NettyMemory.POOL.directBuffer(left, left)
                : Unpooled.wrappedBuffer(new byte[left]).clear();
        for (int i = 0; i < count; i++) {
            copy.writeBytes(parts[i]);
        }
        backlog += left;
        budget.add(left);
        waiting.add(copy);
        if (loop.inLoop()) {
            handToNetty();
        } else {
            loop.execute(this::handToNetty);
        }
    }

    /** Drops later writes. */
    synchronized void shut() {
        shut = true;
    }

    /** Drops later writes, and those that Netty does not have yet. */
    synchronized void release() {
        shut = true;
        for (ByteBuf copy = waiting.poll(); copy != null; copy = waiting.poll()) {
            budget.add(-copy.readableBytes());
            copy.release();
        }
    }

    private void writeDirectly(ByteBuffer[] parts, int count) throws IOException {
        if (channel instanceof AbstractNioChannel nio) {
            ((GatheringByteChannel) nio.unsafe().ch()).write(parts, 0, count);
        } else if (channel instanceof UnixChannel unix && unix.fd().isOpen() && parts[0].isDirect()) {
            long written = count == 1
                    ? unix.fd().write(parts[0], parts[0].position(), parts[0].limit())
                    : unix.fd().writev(parts, 0, count, Integer.MAX_VALUE);
            for (int i = 0; written > 0; i++) {
                int step = (int) Math.min(written, parts[i].remaining());
                parts[i].position(parts[i].position() + step);
                written -= step;
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The listener takes the outcome.
    private synchronized void handToNetty() {
        for (ByteBuf copy = waiting.poll(); copy != null; copy = waiting.poll()) {
            int size = copy.readableBytes();
            channel.writeAndFlush(copy).addListener(write -> onWritten(size, write.cause()));
        }
    }

    private synchronized void onWritten(int size, @Nullable Throwable failure) {
        backlog -= size;
        budget.add(-size);
        if (failure != null) {
            fail(failure);
        } else if (backlog == 0) {
            loop.execute(onDrained);
        }
    }

    private void fail(Throwable cause) {
        shut = true;
        // A backlog that never goes keeps senders from composing more.
        backlog = Integer.MAX_VALUE / 2;
        loop.execute(() -> onFailed.accept(cause));
    }
}
