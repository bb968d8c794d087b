package dev.sluice.tcp;

import io.netty.util.concurrent.Future;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Shares a few threads among a hub's handshakes, each of which takes several steps. The handshake that has come furthest
 * goes first, so the hub finishes what it starts. Among equals the latest goes first: when more wait than the hub can serve
 * in time, the oldest is the one whose client is about to give up. A handshake has no thread or place while it waits for its
 * peer, so slow and silent peers keep nobody out. Thread-safe.
 */
final class HandshakeQueue {
    /** The last is the next to run. */
    private final NavigableMap<Place, Runnable> waiting =
            new TreeMap<>(Comparator.comparingInt(Place::stepsBefore).thenComparingLong(Place::arrival));

    private int freeThreads;
    private long arrivals;

    HandshakeQueue(int threads) {
        this.freeThreads = threads;
    }

    /** Runs one connection's steps, which must not throw. A step that still waits when the connection closes is dropped. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the same future.
    Executor forConnection(Future<?> closed, Executor workers) {
        var steps = new AtomicInteger();
        return step -> {
            Place place = add(step, steps.getAndIncrement());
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

    private synchronized Place add(Runnable step, int stepsBefore) {
        var place = new Place(stepsBefore, arrivals++);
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

    private synchronized void withdraw(Place place) {
        waiting.remove(place);
    }

    private synchronized @Nullable Runnable next() {
        Map.Entry<Place, Runnable> last = waiting.pollLastEntry();
        if (last == null) {
            freeThreads++;
            return null;
        }
        return last.getValue();
    }

    private record Place(int stepsBefore, long arrival) {}
}
