package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs requests and presence against random splits, stalls, cuts, crashes and restarts, beside a flood of events. */
class CallSimulationTest {
    private static final int QUICK_SEEDS = 12;
    private static final int STEPS = 10_000;
    private static final Map<String, String> IN_MEMORY = Map.of("logSize", "4MiB", "peerTimeout", "3s");
    private static final Map<String, String> STORED = Map.of("logSize", "4MiB", "peerTimeout", "3s", "store", "sim");

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void noRequestRunsTwiceOrHangsAndEveryWatchKnowsWhoIsThere() {
        Seeds.run("calls", QUICK_SEEDS, seed -> simulate(seed, IN_MEMORY));
    }

    /** Such a hub looks the same to its clients after a restart, and they send their events again. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void aStoreMakesNoRequestRunTwiceAndNoClientOutliveItsStay() {
        Seeds.run("stored calls", QUICK_SEEDS / 2, seed -> simulate(seed, STORED));
    }

    private static void simulate(long seed, Map<String, String> settings) {
        var world = new World(seed * 0x9E3779B97F4A7C15L);
        var hub = new SimHub(world, settings);
        var ledger = new RequestLedger(world);
        var clients = new ArrayList<SimCaller>();
        int born = 0;
        while (born < 2 || (born < 5 && !world.chance(3))) {
            clients.add(new SimCaller(world, hub, ledger, "c" + born++));
        }
        var flood = new SimClient(world, hub, 100);
        int faultOneIn = world.pick(List.of(300, 3_000, Integer.MAX_VALUE));
        for (int step = 0; step < STEPS; step++) {
            if (world.chance(20)) {
                world.pick(clients).act();
            } else if (world.chance(50)) {
                flood.act();
            } else if (world.chance(faultOneIn) && world.chance(4)) {
                clients.set(world.random.nextInt(clients.size()), new SimCaller(world, hub, ledger, "c" + born++))
                        .leave(world.chance(2));
            } else if (world.chance(faultOneIn)) {
                disturb(world, hub);
            }
            world.pass(world.step() ? world.skewed(200_000) : world.skewed(5_000_000));
            hub.record();
        }
        world.add(() -> {
            hub.record();
            return false;
        });
        world.runUntil("every request has ended", () -> clients.stream().allMatch(SimCaller::isIdle));
        settle(world, hub, clients);
        ledger.check(faultOneIn == Integer.MAX_VALUE);
    }

    private static void disturb(World world, SimHub hub) {
        int fault = world.random.nextInt(20);
        if (fault == 0) {
            hub.crash();
        } else if (fault == 1) {
            hub.close();
        } else if (fault == 2 && hub.store != null) {
            hub.store.fillForAWhile();
        } else if (fault < 6) {
            world.stallOne(3L * world.skewed(2_000_000_000));
        } else if (!world.links.isEmpty()) {
            world.pick(world.links).cut();
        }
    }

    /** Once the faults are over, every watch is right and the hub has room for the largest requests. */
    private static void settle(World world, SimHub hub, List<SimCaller> clients) {
        List<String> names =
                new ArrayList<>(clients.stream().map(client -> client.name).toList());
        names.add("c100");
        world.runFor(Duration.ofSeconds(15));
        world.runUntil(
                "every watch knows who is there",
                () -> hub.isSteady() && clients.stream().allMatch(client -> client.sees(names)));
        for (SimCaller client : clients) {
            var reply = client.askItself(hub.config.maxEventSize());
            world.runUntil("a last request has ended", reply::isDone);
            assertThat(reply).isCompleted();
        }
    }
}
