package dev.sluice.core.hub.deliver;

import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Shares the writer loop's passes out among the clients, so that no request, write or long job keeps the others waiting. */
final class Scheduler {
    /** What a step of a long job costs at least. */
    static final int STEP_COST = 1_000;

    /** What a write to a socket costs at least. */
    static final int WRITE_TURN_COST = 10_000;

    /** What starting a job costs the pass's requests. It is more than a short job's steps, so that jobs cannot pile up. */
    private static final int START_COST = 4 * STEP_COST;

    private final Signal signal;
    private final ArrayDeque<Subscriber> writers = new ArrayDeque<>();
    private final ArrayDeque<Runnable> pausedReaders = new ArrayDeque<>();
    private final ArrayDeque<Predicate<Slice>> jobs = new ArrayDeque<>();
    private final Slice writing = new Slice();
    private final Slice requests = new Slice();
    private final Slice working = new Slice();

    Scheduler(Loop loop, Runnable pass) {
        this.signal = new Signal(loop, pass);
    }

    /** Asks for a pass. Any thread may call. */
    void wake() {
        signal.raise();
    }

    /** Gives a subscriber a turn to write. */
    void enqueue(Subscriber subscriber) {
        writers.add(subscriber);
    }

    /** Charges a client's request, and says whether its connection may read on. If not, it must {@link #resumeLater}. */
    boolean chargeRequest(long cost) {
        requests.spend(cost);
        return !requests.isSpent();
    }

    void resumeLater(Runnable resume) {
        pausedReaders.add(resume);
    }

    /** Runs a job in steps, over as many passes as it takes. A step charges its cost, and says whether another follows. */
    void start(Predicate<Slice> job) {
        requests.spend(START_COST);
        jobs.add(job);
        wake();
    }

    /** Acts on each item as a job, and then runs the last argument. The list must not change. */
    <T> void forEach(List<T> items, BiConsumer<T, Slice> action, Runnable then) {
        Iterator<T> left = items.iterator();
        start(slice -> {
            if (!left.hasNext()) {
                then.run();
                return false;
            }
            action.accept(left.next(), slice);
            return true;
        });
    }

    boolean hasWork() {
        return !writers.isEmpty() || !pausedReaders.isEmpty() || !jobs.isEmpty();
    }

    /** Gives each of its queues one slice. */
    void runQueued() {
        requests.renew();
        for (int turns = pausedReaders.size(); turns > 0 && !requests.isSpent(); turns--) {
            pausedReaders.remove().run();
        }
        working.renew();
        while (!jobs.isEmpty() && !working.isSpent()) {
            Predicate<Slice> job = jobs.remove();
            working.spend(STEP_COST);
            if (job.test(working)) {
                jobs.add(job);
            }
        }
        writing.renew();
        for (int turns = writers.size(); turns > 0 && !writing.isSpent(); turns--) {
            writing.spend(WRITE_TURN_COST);
            writers.remove().write(writing);
        }
    }
}
