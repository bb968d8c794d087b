package dev.sluice.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.SslClientHelloHandler;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stands in the place of TLS on a hub that has {@link NativeTls}, until the client's hello says which engine may serve it.
 * Owned by its connection's loop.
 */
final class EngineChoice extends SslClientHelloHandler<Boolean> {
    private static final int MAX_HELLO_BYTES = 32 << 10;
    private static final int VERSION_AND_RANDOM_BYTES = 34;
    private static final int ALPN = 16;
    private static final int PRE_SHARED_KEY = 41;

    private final Function<Boolean, TlsHandler> handlers;
    private final Queue<Write> held = new ArrayDeque<>(1);

    /** The function is told whether the native engine may serve. */
    EngineChoice(Function<Boolean, TlsHandler> handlers) {
        super(MAX_HELLO_BYTES);
        this.handlers = handlers;
    }

    /** Whether a hello has the offer, and resumes no session. Only the JDK's engine can be kept from resuming one. */
    static boolean allowsNative(ByteBuf hello) {
        try {
            hello.skipBytes(VERSION_AND_RANDOM_BYTES);
            hello.skipBytes(hello.readUnsignedByte()); // The session id.
            hello.skipBytes(hello.readUnsignedShort()); // The cipher suites.
            hello.skipBytes(hello.readUnsignedByte()); // The compression methods.
            ByteBuf extensions = hello.readSlice(hello.readUnsignedShort());
            boolean offered = false;
            while (extensions.isReadable()) {
                int type = extensions.readUnsignedShort();
                ByteBuf body = extensions.readSlice(extensions.readUnsignedShort());
                if (type == PRE_SHARED_KEY) {
                    return false;
                }
                offered |= type == ALPN && body.toString(US_ASCII).contains(NativeTls.OFFER);
            }
            return offered;
        } catch (IndexOutOfBoundsException malformed) {
            return false;
        }
    }

    @Override
    protected Future<Boolean> lookup(ChannelHandlerContext context, @Nullable ByteBuf hello) {
        return context.executor().newSucceededFuture(hello != null && allowsNative(hello.duplicate()));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is the promise.
    protected void onLookupComplete(ChannelHandlerContext context, Future<Boolean> choice) {
        ChannelHandlerContext after = context.pipeline().context(HandshakeWatch.class);
        var writes = new ArrayDeque<>(held);
        held.clear();
        context.pipeline().replace(this, null, handlers.apply(choice.getNow()));
        writes.forEach(write -> after.writeAndFlush(write.message, write.promise));
    }

    /** What the hub says early, such as a refusal, must wait for TLS. */
    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        held.add(new Write(message, promise));
    }

    @Override
    protected void handlerRemoved0(ChannelHandlerContext context) throws Exception {
        for (Write write = held.poll(); write != null; write = held.poll()) {
            ReferenceCountUtil.release(write.message);
            write.promise.tryFailure(new ClosedChannelException());
        }
        super.handlerRemoved0(context);
    }

    private record Write(Object message, ChannelPromise promise) {}
}
