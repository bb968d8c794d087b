package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sluice.Status;
import dev.sluice.runtime.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs hub and clients against random splits, stalls, cuts and restarts, and checks that nothing is lost silently and
 * nothing hangs. {@code -Dsim.seconds=600} runs fresh seeds for that long, and {@code -Dsim.seed=N} replays one.
 */
class SimulationTest {
    private static final int QUICK_SEEDS = 40;
    private static final int STEPS = 10_000;
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(10);

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everyEventArrivesOnceAndInOrderOrIsAccountedFor() {
        Long replay = Long.getLong("sim.seed");
        Long seconds = Long.getLong("sim.seconds");
        if (replay != null) {
            run(replay);
        } else if (seconds == null) {
            for (int seed = 0; seed < QUICK_SEEDS; seed++) {
                run(seed);
            }
        } else {
            long first = new Random().nextLong(1L << 48);
            long seed = first;
            for (Deadline end = Deadline.after(Duration.ofSeconds(seconds)); end.leftNanos() > 0; seed++) {
                run(seed);
            }
            System.out.println((seed - first) + " seeds passed, from " + first);
        }
    }

    @Test
    void anOverrunInTheMiddleOfAnEventThatTookAllCreditStillEndsInAGap() {
        assertThatCode(() -> run(60_785_506_502_587L)).doesNotThrowAnyException();
    }

    @Test
    void aSeedReplaysExactly() {
        assertThat(simulate(1).logs).isEqualTo(simulate(1).logs).isNotEqualTo(simulate(2).logs);
    }

    private static void run(long seed) {
        try {
            simulate(seed);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("replay with -Dsim.seed=" + seed, e);
        }
    }

    private static SimHub simulate(long seed) {
        var world = new World(seed * 0x9E3779B97F4A7C15L);
        var hub = new SimHub(world, (256 << 10) + world.skewed(2 << 20));
        var clients = new ArrayList<SimClient>();
        for (int number = 1 + world.random.nextInt(5); number > 0; number--) {
            clients.add(new SimClient(world, hub, number));
        }
        int cutOneIn = world.pick(List.of(100, 1_000, Integer.MAX_VALUE));
        int restartOneIn = world.pick(List.of(3_000, Integer.MAX_VALUE, Integer.MAX_VALUE));
        for (int step = 0; step < STEPS; step++) {
            if (world.chance(4)) {
                world.pick(clients).act();
            }
            disturb(world, hub, cutOneIn, restartOneIn);
            world.pass(world.step() ? world.skewed(1_000_000) : world.skewed(5_000_000));
            hub.record();
        }
        settle(world, hub, clients);
        clients.forEach(SimClient::checkOutcomes);
        return hub;
    }

    private static void disturb(World world, SimHub hub, int cutOneIn, int restartOneIn) {
        if (world.chance(cutOneIn) && !world.links.isEmpty()) {
            world.pick(world.links).cut();
        } else if (world.chance(500)) {
            world.stallOne(3L * world.skewed(2_000_000_000));
        } else if (world.chance(restartOneIn)) {
            hub.crash();
        } else if (world.chance(restartOneIn)) {
            hub.close();
        }
    }

    /** With the faults over and every consumer awake, everything must arrive, and the loops must go quiet. */
    private static void settle(World world, SimHub hub, List<SimClient> clients) {
        for (int tick = 0; tick < 20_000; tick++) {
            int steps = 0;
            do {
                assertThat(steps++).as("steps without time passing").isLessThan(2_000_000);
                hub.record();
            } while (world.step() || clients.stream().anyMatch(SimClient::drain));
            if (hub.isSteady() && clients.stream().allMatch(SimClient::isComplete)) {
                return;
            }
            world.pass(TICK);
        }
        CompletableFuture<Status> status = hub.status();
        while (world.step()) {
            hub.record();
        }
        throw new AssertionError("it hangs: " + status.getNow(null));
    }
}
