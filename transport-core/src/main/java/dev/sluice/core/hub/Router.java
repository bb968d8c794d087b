package dev.sluice.core.hub;

import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import dev.sluice.runtime.RateLimitedLog;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The hub's writer side: follows the log, hands each event to its feeds, and evicts. It belongs to the writer loop. */
final class Router {
    private static final long CURSOR_REFRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

    final Loop loop;
    final EventLog log;
    final LogReader reader;
    final PatternIndex index = new PatternIndex();
    final Pacer pacer;
    final Meter meter;
    final Subscribers subscribers;
    final Runnable wakeReader;

    private final Gate gate;

    private final Signal signal;
    private final Alarm cursorRefresh;
    private final Landmarks landmarks;
    private final ArrayDeque<Subscriber> ready = new ArrayDeque<>();
    private final ArrayDeque<Runnable> waitingReplays = new ArrayDeque<>();
    private long countedThisPass;
    private @Nullable Output output;
    private long routed;
    private long pacedAt;

    Router(Loop loop, EventLog log, Gate gate, HubConfig config, RateLimitedLog notices, Runnable wakeReader) {
        this.loop = loop;
        this.log = log;
        this.gate = gate;
        this.wakeReader = wakeReader;
        this.reader = new LogReader(log);
        this.meter = new Meter(loop.nanoTime());
        this.landmarks = new Landmarks(log.capacity);
        this.signal = new Signal(loop, this::pass);
        this.pacer = new Pacer(this, loop, gate, log.capacity, notices);
        this.subscribers = new Subscribers(this, config);
        this.cursorRefresh = new Alarm(loop, subscribers::refreshCursors);
    }

    /** The position up to which events have been handed to feeds. */
    long routed() {
        return routed;
    }

    /** Asks for a pass. Any thread may call. */
    void wake() {
        signal.raise();
    }

    /** Gives a subscriber a turn to write. */
    void enqueue(Subscriber subscriber) {
        ready.add(subscriber);
    }

    /** Routes everything that has been accepted so far. */
    void catchUp() {
        assert loop.inLoop();
        route(log.head());
        wake();
    }

    /**
     * Whether a new feed may count its events from this position now. That can take milliseconds, so a pass allows
     * little of it; otherwise the retry runs in a later one.
     */
    boolean mayCountFrom(long position, Runnable retry) {
        if (position < routed && countedThisPass >= Loop.BATCH_BYTES) {
            waitingReplays.add(retry);
            return false;
        }
        countedThisPass += routed - position;
        return true;
    }

    /** Whether an event starts at this position, or the next one will. */
    boolean isBoundary(long position) {
        if (position < log.tail() || position > routed) {
            return false;
        }
        long at = landmarks.before(position, log.tail());
        while (at < position) {
            at = reader.endOf(at);
        }
        return at == position;
    }

    /** One batch of each kind of work, after which the loop sees to its sockets. */
    private void pass() {
        assert loop.inLoop();
        countedThisPass = 0;
        while (countedThisPass < Loop.BATCH_BYTES && !waitingReplays.isEmpty()) {
            waitingReplays.remove().run();
        }
        route(Math.min(log.head(), routed + Loop.BATCH_BYTES));
        Output out = output != null ? output : new Output(log, loop.scratch());
        output = out;
        for (int turns = ready.size(); turns > 0; turns--) {
            ready.remove().pump(out);
        }
        if (gate.waiting || pacer.isPaused() || routed - pacedAt >= log.capacity / 128) {
            pacedAt = routed;
            boolean eased = pacer.update();
            if ((evict() || eased) && gate.waiting) {
                wakeReader.run();
            }
        }
        if (routed < log.head() || !ready.isEmpty() || !waitingReplays.isEmpty()) {
            wake();
        }
    }

    private void route(long stop) {
        long events = 0;
        long bytes = 0;
        while (routed < stop) {
            long end = reader.load(routed);
            for (int i = 0, count = index.find(reader); i < count; i++) {
                index.found(i).offer(routed, end);
            }
            events++;
            bytes += reader.payloadLength;
            landmarks.pass(end);
            routed = end;
        }
        if (events > 0) {
            meter.add(loop.nanoTime(), events, bytes);
            cursorRefresh.ensure(CURSOR_REFRESH_NANOS);
        }
    }

    /** Keeps a sixteenth of the log free. Only events that some feed has not confirmed are looked at one by one. */
    private boolean evict() {
        long goal = Math.min(routed, Math.max(routed + log.capacity / 16, gate.wanted) - log.capacity);
        long tail = log.tail();
        while (tail < goal) {
            long landmark = landmarks.after(tail, routed);
            if (landmark <= pacer.oldestFloor()) {
                tail = landmark;
                continue;
            }
            long end = reader.load(tail);
            if (end > pacer.heldFloor()) {
                break;
            }
            for (int i = 0, count = index.find(reader); i < count; i++) {
                index.found(i).onEvicted(tail, end);
            }
            tail = end;
        }
        boolean moved = tail > log.tail();
        log.evictTo(tail);
        return moved;
    }
}
