package dev.sluice.core.net;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.core.io.Budget;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Peer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A link over a channel. It belongs to the channel's loop, but for its writes. */
@SuppressWarnings("FutureReturnValueIgnored") // A close or shutdown that fails leaves nothing to do.
final class NettyLink extends ChannelInboundHandlerAdapter implements Link {
    /** More than this cannot come after a pause, unless the peer has closed and epoll empties the socket on us. */
    private static final int PAST_PAUSE = 2 * ReadBuffers.FILTERED_READ;

    private static final long LAST_WORDS_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final Channel channel;
    private final Style style;
    private final LinkWriter writer;
    private final Unread unread;
    private NettyLoop loop;
    private Status.Socket socket = new Status.Socket("none", 0, 0);

    /** Null before the link is open, while it moves between loops, and after the receiver has heard of the close. */
    private @Nullable Receiver receiver;

    private int keptPastPause;
    private boolean paused;
    private boolean finishing;
    private boolean inputEnded;
    private @Nullable Throwable failure;
    private @Nullable Runnable cancelDeadline;

    NettyLink(Channel channel, NettyLoop loop, Style style) {
        this.channel = channel;
        this.loop = loop;
        this.style = style;
        this.unread = new Unread(style.budget);
        boolean plain = channel.pipeline().first() == null;
        this.writer = new LinkWriter(channel, loop, style.budget, plain, this::onDrained, this::onWriteFailed);
        channel.config().setRecvByteBufAllocator(new ReadBuffers(style.budget, plain));
        channel.pipeline().addLast(this);
    }

    /** Gives a connected channel its receiver. */
    void open(Sockets sockets, Function<Link, Receiver> receivers) {
        try {
            socket = sockets.granted(channel, loop.notices);
        } catch (ChannelException closedAlready) {
            failure = closedAlready;
        }
        install(receivers.apply(this));
    }

    @Override
    public void write(ByteBuffer bytes) {
        writer.write(bytes);
    }

    @Override
    public void write(ByteBuffer[] parts, int count) {
        writer.write(parts, count);
    }

    @Override
    public int backlog() {
        return writer.backlog();
    }

    @Override
    public void pause() {
        assert loop.inLoop();
        paused = true;
        channel.config().setAutoRead(false);
    }

    @Override
    public void resume() {
        assert loop.inLoop();
        Receiver target = receiver;
        if (target == null || finishing) {
            return;
        }
        paused = false;
        if (unread.isEmpty()) {
            target.onBytes(NOTHING);
        } else {
            unread.lendTo(bytes -> offer(target, bytes));
        }
        if (!paused && inputEnded) {
            close();
        } else if (!paused && channel.isOpen()) {
            keptPastPause = 0;
            channel.config().setAutoRead(true);
        }
    }

    @Override
    public void handOver(Loop destination, Function<Peer, Receiver> successor) {
        NettyLoop target = (NettyLoop) destination;
        NettyLoop origin = loop;
        pause();
        receiver = null;
        Supplier<Peer> identity = style.identify.get();
        origin.workers.execute(() -> origin.guard(() -> {
            Peer peer = identity.get();
            Runnable arrive = () -> install(successor.apply(peer));
            origin.execute(target == origin ? arrive : () -> move(target, arrive));
        }));
    }

    @Override
    public void finish(long timeoutNanos) {
        assert loop.inLoop();
        if (finishing) {
            if (timeoutNanos == 0) {
                close();
            }
            return;
        }
        finishing = true;
        writer.shut();
        unread.drop();
        closeAfter(timeoutNanos);
        if (channel.isOpen()) {
            channel.config().setAutoRead(true);
        }
        onDrained();
    }

    @Override
    public void close() {
        finishing = true;
        writer.release();
        channel.close();
        // A handler such as TLS may put the close off, to say its own goodbye to a peer that does not read.
        if (channel.isOpen()) {
            channel.pipeline().firstContext().close();
        }
        loop.execute(this::onInactive);
    }

    @Override
    public boolean needsHeartbeat() {
        return style.network;
    }

    @Override
    public Status.Socket socket() {
        return socket;
    }

    @Override
    public String describe() {
        return style.peer;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        Receiver target = receiver;
        if (finishing || inputEnded) {
            bytes.release();
        } else if (target != null && !paused) {
            offer(target, bytes);
            unread.add(bytes);
        } else {
            keptPastPause += bytes.readableBytes();
            inputEnded = keptPastPause > PAST_PAUSE;
            unread.add(bytes);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            if (!channel.isActive() || finishing || (receiver != null && !paused)) {
                close();
            }
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof Error || cause.getCause() instanceof Error) {
            loop.onFatal(cause);
        }
        // A handler's own words, such as a TLS alert, say more than the failed write that came before them.
        failure = (failure == null || cause instanceof SluiceException) ? cause : failure;
        close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        writer.release();
        if (loop.inLoop()) {
            loop.guard(this::onInactive);
        }
    }

    private void install(Receiver next) {
        receiver = next;
        next.onOpen();
        if (!channel.isOpen()) {
            close();
        } else if (paused || !unread.isEmpty()) {
            resume();
        }
    }

    private void move(NettyLoop target, Runnable arrive) {
        if (!channel.isOpen()) {
            loop = target;
            target.execute(arrive);
            return;
        }
        channel.deregister().addListener(left -> {
            loop = target;
            writer.moveTo(target);
            if (!target.thread.tryExecute(() -> target.guard(() -> register(arrive)))) {
                abandon();
            }
        });
    }

    /** A loop that is ending may have closed its channels already, and would leave this one open. */
    private void register(Runnable arrive) {
        if (loop.thread.isShuttingDown()) {
            abandon();
        } else {
            loop.thread.register(channel).addListener(registered -> loop.execute(arrive));
        }
    }

    /** Closes a channel that is on no loop. */
    private void abandon() {
        channel.unsafe().closeForcibly();
        unread.drop();
    }

    /** Lends bytes to the receiver. What it leaves stays readable, unless the link is ending. */
    private void offer(Receiver target, ByteBuf bytes) {
        ByteBuffer view = bytes.nioBufferCount() == 1
                ? bytes.internalNioBuffer(bytes.readerIndex(), bytes.readableBytes())
                : bytes.nioBuffer();
        try {
            target.onBytes(view);
        } catch (Throwable cause) {
            finishing = true;
            loop.onFatal(cause);
        }
        bytes.readerIndex(bytes.writerIndex() - (finishing ? 0 : view.remaining()));
    }

    /** Closing a TCP socket with unread input discards unsent output, so there we wait for the peer to close first. */
    private void onDrained() {
        if (!finishing) {
            if (receiver != null) {
                receiver.onDrained();
            }
        } else if (writer.backlog() == 0 && channel.isOpen()) {
            if (style.network && !inputEnded && channel instanceof DuplexChannel duplex) {
                duplex.shutdownOutput();
            } else {
                close();
            }
        }
    }

    /** The peer has probably closed, and its last frames, which say why, can still be read. */
    private void onWriteFailed(Throwable cause) {
        failure = failure == null ? cause : failure;
        if (finishing || cause instanceof Error) {
            exceptionCaught(channel.pipeline().lastContext(), cause);
        } else {
            closeAfter(LAST_WORDS_NANOS);
            if (receiver != null) {
                receiver.onWriteFailed();
            }
        }
    }

    private void closeAfter(long nanos) {
        if (cancelDeadline != null) {
            cancelDeadline.run();
        }
        cancelDeadline = channel.isOpen() ? loop.schedule(nanos, this::close) : null;
    }

    private void onInactive() {
        if (!loop.inLoop()) {
            return; // It has moved, and its new loop finds it closed.
        }
        unread.drop();
        closeAfter(0);
        Receiver target = receiver;
        if (target == null) {
            return;
        }
        receiver = null;
        Throwable cause = failure;
        SluiceException explained =
                cause == null ? null : cause instanceof SluiceException worded ? worded : style.explain.apply(cause);
        String how = cause == null
                ? "it closed without a goodbye"
                : String.valueOf(cause.getMessage() != null ? cause.getMessage() : cause);
        target.onClosed(
                explained != null
                        ? explained
                        : new SluiceException(
                                Reason.UNREACHABLE, "the connection at " + style.peer + " was cut: " + how, cause));
    }

    /**
     * What sets one link apart from another.
     *
     * @param identify runs on the loop, and returns what runs on a worker
     */
    record Style(
            String peer,
            boolean network,
            Budget budget,
            Function<Throwable, @Nullable SluiceException> explain,
            Supplier<Supplier<Peer>> identify) {}
}
