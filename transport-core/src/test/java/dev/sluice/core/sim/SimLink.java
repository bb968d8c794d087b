package dev.sluice.core.sim;

import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Peer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** One end of a connection whose bytes arrive in random pieces, and which can be cut unknown to either end. */
final class SimLink implements Link {
    private final World world;
    private final int socketBuffer;
    private final boolean network;
    private final ArrayDeque<ByteBuffer> incoming = new ArrayDeque<>();
    private SimLoop loop;
    private SimLink peer;
    private Receiver receiver;
    private int unread;
    private ByteBuffer kept = ByteBuffer.allocate(0);
    private boolean paused;
    private boolean awaitsDrain;
    private boolean closed;
    private boolean told;
    private long endsAt = Long.MAX_VALUE;
    private boolean cut;
    private boolean writeFailed;

    private SimLink(World world, SimLoop loop, int socketBuffer, boolean network) {
        this.world = world;
        this.loop = loop;
        this.socketBuffer = socketBuffer;
        this.network = network;
        world.links.add(this);
    }

    static void connect(
            World world,
            SimLoop clientLoop,
            Function<Link, Receiver> client,
            SimLoop hubLoop,
            Function<Link, Receiver> hub) {
        int socketBuffer = world.skewed(1 << 20);
        boolean network = world.chance(2) || world.onlyNetwork;
        var clientEnd = new SimLink(world, clientLoop, socketBuffer, network);
        var hubEnd = new SimLink(world, hubLoop, socketBuffer, network);
        clientEnd.peer = hubEnd;
        hubEnd.peer = clientEnd;
        clientLoop.execute(() -> clientEnd.install(client.apply(clientEnd)));
        hubLoop.execute(() -> hubEnd.install(hub.apply(hubEnd)));
    }

    /** Loses the end of what is under way in both directions. Each side finds out in its own time. */
    void cut() {
        world.hadCut = true;
        for (SimLink end : List.of(this, peer)) {
            end.cut = true;
            while (!end.incoming.isEmpty() && !world.chance(3)) {
                ByteBuffer last = end.incoming.removeLast();
                end.unread -= last.remaining();
                if (world.chance(2)) {
                    end.incoming.add(last.limit(last.position() + world.random.nextInt(last.remaining() + 1)));
                    end.unread += last.remaining();
                    break;
                }
            }
            end.incoming.removeIf(bytes -> !bytes.hasRemaining());
            end.endsAt = Math.min(end.endsAt, world.now + world.skewed(2_000_000_000));
        }
    }

    boolean runsOn(SimLoop other) {
        return loop == other;
    }

    boolean isOver() {
        if (loop.dead && !closed) {
            closed = true;
            cut();
        }
        return told || loop.dead;
    }

    boolean step() {
        if (receiver == null || !loop.isAwake()) {
            return false;
        }
        if (closed || (!paused && unread == 0 && world.now >= endsAt)) {
            close();
            told = true;
            loop.run(() -> receiver.onClosed(new SluiceException(SluiceException.Reason.UNREACHABLE, "cut")));
        } else if (writeFailed) {
            writeFailed = false;
            loop.run(receiver::onWriteFailed);
        } else if (awaitsDrain && backlog() == 0) {
            awaitsDrain = false;
            loop.run(receiver::onDrained);
        } else if (!paused && unread > 0) {
            kept = read(world.chance(3) ? world.skewed(unread) : Math.min(unread, Loop.BATCH_BYTES));
            loop.run(() -> receiver.onBytes(kept));
            if (kept.hasRemaining() && !paused && !closed) {
                throw new AssertionError("bytes were left unread without a pause");
            }
        } else {
            return false;
        }
        return true;
    }

    private ByteBuffer read(int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            ByteBuffer first = incoming.element();
            int step = Math.min(first.remaining(), bytes.remaining());
            bytes.put(first.slice(first.position(), step));
            if (!first.position(first.position() + step).hasRemaining()) {
                incoming.remove();
            }
        }
        unread -= length;
        return bytes.flip();
    }

    private void install(Receiver next) {
        receiver = next;
        next.onOpen();
        if (paused) {
            resume();
        }
    }

    @Override
    public void write(ByteBuffer bytes) {
        if (!closed && !cut && bytes.hasRemaining()) {
            peer.unread += bytes.remaining();
            peer.incoming.add(ByteBuffer.allocate(bytes.remaining()).put(bytes).flip());
        }
        awaitsDrain |= backlog() > 0;
        writeFailed |= world.now >= endsAt;
    }

    @Override
    public void write(ByteBuffer[] parts, int count) {
        for (int i = 0; i < count; i++) {
            write(parts[i]);
        }
    }

    @Override
    public int backlog() {
        return Math.max(0, peer.unread - socketBuffer);
    }

    @Override
    public void pause() {
        paused = true;
    }

    @Override
    public void resume() {
        if (!closed) {
            paused = false;
            receiver.onBytes(kept);
        }
    }

    @Override
    public void handOver(Loop target, Function<Peer, Receiver> successor) {
        receiver = null;
        loop = (SimLoop) target;
        loop.execute(() -> install(successor.apply(new Peer(Sender.Proof.OS_USER, "sim", OptionalLong.empty()))));
    }

    @Override
    public void finish(long timeoutNanos) {
        closed = true;
        close();
    }

    @Override
    public void close() {
        world.hadCut |= !closed && !peer.closed;
        closed = true;
        peer.endsAt = Math.min(peer.endsAt, world.now);
    }

    @Override
    public boolean needsHeartbeat() {
        return network;
    }

    @Override
    public Status.Socket socket() {
        return new Status.Socket("sim", socketBuffer, socketBuffer);
    }

    @Override
    public String describe() {
        return "sim";
    }
}
