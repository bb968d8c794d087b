package dev.sluice.core.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A fake clock, and loops and wires that advance only when the seed picks them. */
final class World {
    /** With nothing moving for this long, something hangs. */
    static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(60);

    final Random random;
    final List<SimLink> links = new ArrayList<>();
    long now;

    /** Whether any connection has ended otherwise than by a goodbye. */
    boolean hadCut;

    /** Whether every new link needs heartbeats, as one over TCP does. Otherwise half of them do. */
    boolean onlyNetwork;

    /** Whether a hub starts with no rules, and clients send bursts of one topic and subscribe by prefix, which makes streaks. */
    boolean inStreaks;

    private final List<SimLoop> loops = new ArrayList<>();
    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::at).thenComparingLong(Timer::order));
    private final List<BooleanSupplier> actors = new ArrayList<>();
    private long scheduled;

    World(long seed) {
        random = new Random(seed);
    }

    boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** From 1 to the bound, each order of magnitude as likely as the next. */
    int skewed(int bound) {
        return (int) Math.min(bound, Math.pow(bound + 1.0, random.nextDouble()));
    }

    SimLoop newLoop() {
        var loop = new SimLoop(this);
        loops.add(loop);
        return loop;
    }

    /** Adds something that takes steps, each of which says whether there was anything to do. */
    void add(BooleanSupplier actor) {
        actors.add(actor);
    }

    /** Takes a step, which takes a moment, or else lets time pass. */
    void advance() {
        pass(step() ? skewed(20_000) : 1_000_000);
    }

    void runUntil(String what, BooleanSupplier condition) {
        for (long end = now + PATIENCE_NANOS; !condition.getAsBoolean(); advance()) {
            if (now > end) {
                throw new AssertionError("waited in vain until " + what);
            }
        }
    }

    void runFor(Duration time) {
        for (long end = now + time.toNanos(); now < end; ) {
            advance();
        }
    }

    void schedule(long delayNanos, Runnable task) {
        timers.add(new Timer(now + Math.max(0, delayNanos), scheduled++, task));
    }

    /** Does one thing that can be done, and says whether there was any. */
    boolean step() {
        loops.removeIf(loop -> loop.dead);
        links.removeIf(SimLink::isOver);
        int wired = loops.size() + links.size();
        int choices = wired + actors.size();
        int first = random.nextInt(choices);
        for (int i = 0; i < choices; i++) {
            int choice = (first + i) % choices;
            boolean stepped = choice < loops.size()
                    ? loops.get(choice).step()
                    : choice < wired
                            ? links.get(choice - loops.size()).step()
                            : actors.get(choice - wired).getAsBoolean();
            if (stepped) {
                return true;
            }
        }
        return false;
    }

    void pass(long nanos) {
        now += nanos;
        while (!timers.isEmpty() && timers.peek().at() <= now) {
            timers.remove().task().run();
        }
    }

    void stallOne(long nanos) {
        pick(loops).stalledUntil = now + nanos;
    }

    private record Timer(long at, long order, Runnable task) {}
}
