package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Rule;
import dev.sluice.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs a hub and its clients against random splits, stalls, cuts, crashes, closes and new rules, and checks that nothing is
 * lost silently and nothing hangs.
 */
class SimulationTest {
    private static final int QUICK_SEEDS = 40;
    private static final int STEPS = 10_000;
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(10);

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everyEventArrivesOnceAndInOrderOrIsAccountedFor() {
        Seeds.run("faults", QUICK_SEEDS, SimulationTest::simulate);
    }

    /** Restarts, kills and power cuts in the middle of any file call lose nothing and leave no outcome unknown. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void withAStoreARestartIsOnlyACut() {
        Seeds.run("store", QUICK_SEEDS / 2, SimulationTest::simulateWithStore);
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void theSameHoldsWhereTheHubRoutesWholeStreaks() {
        Seeds.run("streaks", QUICK_SEEDS, seed -> {
            var world = new World(seed * 0x9E3779B97F4A7C15L);
            world.inStreaks = true;
            simulate(world, seed % 3 == 0 ? hubWithStore(world) : hubWithoutStore(world));
        });
    }

    @Test
    void aSeedReplaysExactly() {
        assertThat(simulate(1).logs).isEqualTo(simulate(1).logs).isNotEqualTo(simulate(2).logs);
    }

    private static SimHub simulate(long seed) {
        var world = new World(seed * 0x9E3779B97F4A7C15L);
        return simulate(world, hubWithoutStore(world));
    }

    private static void simulateWithStore(long seed) {
        var world = new World(seed * 0x9E3779B97F4A7C15L);
        simulate(world, hubWithStore(world));
    }

    private static SimHub hubWithoutStore(World world) {
        return new SimHub(world, (256 << 10) + world.skewed(2 << 20));
    }

    private static SimHub hubWithStore(World world) {
        int logSize = (256 << 10) + world.skewed(1 << 20);
        String sync = world.pick(List.of("always", "always", "100ms"));
        var hub = new SimHub(
                world,
                Map.of(
                        "logSize", "" + logSize,
                        "maxEventSize", "" + logSize / world.pick(List.of(4, 16, 64)),
                        "store", "sim",
                        "storeSize", "" + world.pick(List.of(256L << 10, 1L << 20, 4L << 20, Follower.BOTTOMLESS)),
                        "sync", sync));
        hub.store.losesPower = sync.equals("always") && world.chance(2);
        return hub;
    }

    private static SimHub simulate(World world, SimHub hub) {
        var clients = new ArrayList<SimClient>();
        for (int number = 1 + world.random.nextInt(5); number > 0; number--) {
            clients.add(new SimClient(world, hub, number));
        }
        int cutOneIn = world.pick(List.of(100, 1_000, Integer.MAX_VALUE));
        int restartOneIn = world.pick(List.of(3_000, hub.store == null ? Integer.MAX_VALUE : 1_000, Integer.MAX_VALUE));
        boolean hubCrashes = world.chance(2);
        boolean diskFails = hub.store != null && world.chance(3);
        var gone = new ArrayList<SimClient>();
        for (int step = 0; step < STEPS; step++) {
            if (world.chance(4)) {
                world.pick(clients).act();
            }
            disturb(world, hub, cutOneIn, restartOneIn, hubCrashes);
            if (hub.store != null && hub.isSteady()) {
                disturbDisk(world, hub.store, restartOneIn, diskFails);
            }
            int chosen = world.random.nextInt(clients.size());
            if (world.chance(8_000) && clients.get(chosen).isFirstOfItsName()) {
                gone.add(clients.set(chosen, clients.get(chosen).restart(world.chance(2))));
            }
            world.pass(world.step() ? world.skewed(1_000_000) : world.skewed(5_000_000));
            hub.record();
        }
        if (hub.store != null) {
            hub.store.heal();
        }
        settle(world, hub, clients);
        clients.forEach(SimClient::checkOutcomes);
        gone.forEach(SimClient::checkOutcomes);
        return hub;
    }

    private static void disturb(World world, SimHub hub, int cutOneIn, int restartOneIn, boolean hubCrashes) {
        if (world.chance(cutOneIn) && !world.links.isEmpty()) {
            world.pick(world.links).cut();
        } else if (world.chance(500)) {
            world.stallOne(3L * world.skewed(2_000_000_000));
        } else if (world.chance(4_000)) {
            // Both allow every tag, but the hub cannot know that, and counts its backlogs anew.
            hub.replaceRules(Rule.subscribe("*", world.pick(List.of("*", "?*"))));
        } else if (hubCrashes && world.chance(restartOneIn)) {
            hub.crash();
        } else if (world.chance(restartOneIn)) {
            hub.close();
        }
    }

    private static void disturbDisk(World world, SimStore store, int restartOneIn, boolean diskFails) {
        if (world.chance(restartOneIn)) {
            store.disk.dieAfter(world.skewed(50) - 1L);
        } else if (diskFails && world.chance(1_000)) {
            store.failACallSoon();
        } else if (diskFails && world.chance(2_000)) {
            store.fillForAWhile();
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
