package dev.sluice.tcp;

import io.netty.util.concurrent.Future;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Shares a few threads among a hub's handshakes, each of which takes several steps. A handshake that has begun goes before
 * any new one, so the hub finishes what it starts. Of the new ones the latest goes first: when more wait than the hub can
 * serve in time, the oldest is the one whose client is about to give up. A handshake has no thread or place while it waits
 * for its peer, so slow and silent peers keep nobody out. Thread-safe.
 */
final class HandshakeQueue {
    /** The steps in the order in which they will run. */
    private final NavigableMap<Long, Runnable> waiting = new TreeMap<>();

    private int freeThreads;
    private long arrivals;

    HandshakeQueue(int threads) {
        this.freeThreads = threads;
    }

    /** Runs one connection's steps, which must not throw. A step that still waits when the connection closes is dropped. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the same future.
    Executor forConnection(Future<?> closed, Executor workers) {
        var begun = new AtomicBoolean();
        return step -> {
            long place = add(step, begun.getAndSet(true));
            if (takeThread()) {
                workers.execute(this::work);
            } else {
                closed.addListener(done -> withdraw(place));
            }
        };
    }

    private void work() {
        for (Runnable step = next(); step != null; step = next()) {
            step.run();
        }
    }

    private synchronized long add(Runnable step, boolean begun) {
        arrivals++;
        long place = begun ? Long.MIN_VALUE + arrivals : -arrivals;
        waiting.put(place, step);
        return place;
    }

    private synchronized boolean takeThread() {
        if (freeThreads == 0) {
            return false;
        }
        freeThreads--;
        return true;
    }

    private synchronized void withdraw(long place) {
        waiting.remove(place);
    }

    private synchronized @Nullable Runnable next() {
        Map.Entry<Long, Runnable> first = waiting.pollFirstEntry();
        if (first == null) {
            freeThreads++;
            return null;
        }
        return first.getValue();
    }
}
