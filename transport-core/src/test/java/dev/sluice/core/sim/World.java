package dev.sluice.core.sim;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** A fake clock, and loops and wires that advance only when the seed picks them. */
final class World {
    final Random random;
    final List<SimLink> links = new ArrayList<>();
    long now;

    private final List<SimLoop> loops = new ArrayList<>();
    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::at).thenComparingLong(Timer::order));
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

    void schedule(long delayNanos, Runnable task) {
        timers.add(new Timer(now + Math.max(0, delayNanos), scheduled++, task));
    }

    /** Does one thing that can be done, and says whether there was any. */
    boolean step() {
        loops.removeIf(loop -> loop.dead);
        links.removeIf(SimLink::isOver);
        int choices = loops.size() + links.size();
        int first = random.nextInt(choices);
        for (int i = 0; i < choices; i++) {
            int choice = (first + i) % choices;
            if (choice < loops.size()
                    ? loops.get(choice).step()
                    : links.get(choice - loops.size()).step()) {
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
