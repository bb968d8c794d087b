package dev.sluice.contract.socket;

import dev.sluice.Bus;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;

/** Stands in front of the test's hub, and splits or cuts what passes. It parses nothing. Thread-safe. */
public final class Proxy {
    private final Rig rig;
    private final String address;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicInteger cuts = new AtomicInteger();
    private volatile CountDownLatch thawed = new CountDownLatch(0);
    private volatile boolean downwardOnly;
    private volatile LongSupplier budgets = () -> Long.MAX_VALUE;
    private volatile LongPredicate splits = offset -> false;

    /**
     * Listens at a fresh address until the test ends. It closes before its clients do, so a test flushes them, or their close
     * waits out {@code closeTimeout} for an acknowledgement that cannot come.
     */
    public Proxy(Rig rig, SocketTransport transport) throws IOException {
        this.rig = rig;
        this.address = rig.freshAddress();
        Map<SocketAddress, SocketAddress> routes = new HashMap<>();
        for (Role role : Role.values()) {
            routes.put(transport.endpoint(address, role), transport.endpoint(rig.address(), role));
        }
        for (var route : routes.entrySet()) {
            ServerSocketChannel listener = rig.closeLater(Listeners.open(route.getKey()));
            spawn(() -> accept(listener, route.getValue()));
        }
    }

    /** Where it listens. */
    public String address() {
        return address;
    }

    /** Connects a client through it. */
    public Bus bus(String... settings) {
        return rig.connect(address, rig.clientOptions(settings));
    }

    /** Passes nothing on from now on, not even a close, as if the network were gone. */
    public void freeze() {
        downwardOnly = false;
        thawed = new CountDownLatch(1);
    }

    /** Holds back only what the hub sends. */
    public void freezeDownward() {
        downwardOnly = true;
        thawed = new CountDownLatch(1);
    }

    /** Passes on what was held back, and all that follows. */
    public void thaw() {
        thawed.countDown();
    }

    /** Cuts every present connection now. */
    public void cut() throws IOException {
        for (Link link : links) {
            link.client.close();
            link.hub.close();
        }
    }

    /** Cuts each connection, present or future, when it has carried the next budget of bytes in both directions together. */
    void cutAfter(LongSupplier bytes) {
        budgets = bytes;
        links.forEach(link -> link.budget.set(bytes.getAsLong()));
    }

    /** How many connections have used up their budget. */
    int cuts() {
        return cuts.get();
    }

    /** Breaks off before the bytes at these offsets, which each direction of each connection counts from now. */
    void splitAt(LongPredicate offsets) {
        splits = offsets;
        links.forEach(link -> {
            link.upward.set(0);
            link.downward.set(0);
        });
    }

    private void accept(ServerSocketChannel listener, SocketAddress target) throws IOException {
        while (true) {
            SocketChannel client = rig.closeLater(listener.accept());
            var link = new Link(client, rig.closeLater(SocketChannel.open(target)));
            if (target instanceof InetSocketAddress) {
                link.client.setOption(StandardSocketOptions.TCP_NODELAY, true);
                link.hub.setOption(StandardSocketOptions.TCP_NODELAY, true);
            }
            links.add(link);
            spawn(() -> link.pump(link.client, link.hub, link.upward));
            spawn(() -> link.pump(link.hub, link.client, link.downward));
        }
    }

    /** The task ends, with an exception that means nothing, when one of its channels closes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void spawn(Task task) {
        rig.call(() -> {
            task.run();
            return true;
        });
    }

    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    private final class Link {
        final SocketChannel client;
        final SocketChannel hub;
        final AtomicLong budget = new AtomicLong(budgets.getAsLong());
        final AtomicLong upward = new AtomicLong();
        final AtomicLong downward = new AtomicLong();

        Link(SocketChannel client, SocketChannel hub) {
            this.client = client;
            this.hub = hub;
        }

        /** Copies until either side closes or the budget is spent, and then closes both. */
        void pump(SocketChannel from, SocketChannel to, AtomicLong passed) throws IOException, InterruptedException {
            ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
            try (from;
                    to) {
                for (int size; (size = read(from, buffer)) >= 0; ) {
                    long allowed = budget.getAndAdd(-size);
                    forward(buffer.array(), (int) Math.min(size, allowed), passed.getAndAdd(size), to);
                    if (allowed <= size) {
                        cuts.addAndGet(links.remove(this) ? 1 : 0);
                        return;
                    }
                }
            }
        }

        private int read(SocketChannel from, ByteBuffer buffer) throws IOException, InterruptedException {
            try {
                return from.read(buffer.clear());
            } finally {
                if (!downwardOnly || from.equals(hub)) {
                    thawed.await();
                }
            }
        }

        private void forward(byte[] bytes, int size, long offset, SocketChannel to) throws IOException {
            int start = 0;
            for (int end = 1; end <= size; end++) {
                if (end == size || splits.test(offset + end)) {
                    to.write(ByteBuffer.wrap(bytes, start, end - start));
                    start = end;
                    // Time for the peer to read this piece by itself. If it does not, the case is easier but still
                    // valid.
                    LockSupport.parkNanos(50_000);
                }
            }
        }
    }
}
