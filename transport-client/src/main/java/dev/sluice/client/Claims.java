package dev.sluice.client;

import dev.sluice.client.FlowControl.Claim;
import dev.sluice.consumer.ConsumerState;
import dev.sluice.consumer.Pressure;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The consumers that are waiting on a publish queue, and the claim that they add up to. The outbox's lock guards it, but
 * for {@link #takeNews}.
 */
final class Claims {
    private final Map<ConsumerState, Wait> waits = new LinkedHashMap<>();
    private final Set<Pressure> watched = new LinkedHashSet<>();
    private final Runnable onPressure;

    /** Whether the session last got a claim, which it must renew or withdraw. */
    private boolean standing;

    private volatile boolean news;

    /** The task runs, under no lock, when the pressure changes on a bus whose consumers have waited here. */
    Claims(Runnable onPressure) {
        this.onPressure = onPressure;
    }

    /** Counts a consumer as waiting until the events before a number are settled. */
    void awaitOutcomes(ConsumerState consumer, long until) {
        Wait wait = waitOf(consumer);
        wait.until = Math.max(wait.until, until);
    }

    /** Counts a consumer as waiting until {@link #unblock}. */
    void block(ConsumerState consumer) {
        waitOf(consumer).blocked = true;
    }

    void unblock(ConsumerState consumer) {
        waitOf(consumer).blocked = false;
    }

    /** Is told that events were settled, a wait has ended or a pressure has changed. */
    void review(long first) {
        if (!waits.isEmpty()) {
            waits.values().removeIf(wait -> !wait.blocked && wait.until <= first);
        }
        if (standing
                || (watched.stream().anyMatch(bus -> bus.level() > 0)
                        && highest().pressure() > 0)) {
            news = true;
        }
    }

    boolean isIdle() {
        return !standing && waits.isEmpty();
    }

    /** Says, once, that the session should ask for the claim. */
    boolean takeNews() {
        boolean was = news;
        if (was) {
            news = false;
        }
        return was;
    }

    Claim take() {
        Claim claim = highest();
        standing = claim.pressure() > 0;
        return claim;
    }

    /** A consumer's own claim. From now on, a change of its pressure is noticed. */
    Claim of(ConsumerState consumer) {
        Claim claim = Claim.NONE;
        for (Pressure bus : consumer.pressures()) {
            if (watched.add(bus)) {
                bus.watch(onPressure);
                watched.removeIf(Pressure::isClosed);
            }
            int level = bus.level();
            claim = level > claim.pressure() ? new Claim(level, bus.window()) : claim;
        }
        return claim;
    }

    void close() {
        waits.clear();
        watched.forEach(bus -> bus.unwatch(onPressure));
        watched.clear();
    }

    private Claim highest() {
        Claim highest = Claim.NONE;
        for (ConsumerState consumer : waits.keySet()) {
            Claim claim = of(consumer);
            highest = claim.pressure() > highest.pressure() ? claim : highest;
        }
        return highest;
    }

    private Wait waitOf(ConsumerState consumer) {
        Wait wait = waits.get(consumer);
        if (wait == null) {
            wait = new Wait();
            waits.put(consumer, wait);
            if (of(consumer).pressure() > 0) {
                news = true;
            }
        }
        return wait;
    }

    private static final class Wait {
        long until;
        boolean blocked;
    }
}
