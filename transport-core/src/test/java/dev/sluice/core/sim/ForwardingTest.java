package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.sim.Network.Style;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Forwarding between flooded hubs loses nothing and waits out no hold. Holds are a day, so a deadlock shows as a hang. */
@Timeout(value = 1, unit = TimeUnit.DAYS)
class ForwardingTest {
    private static final int SMALL_LOG = 256 << 10;
    private static final int NO_FAULTS = Integer.MAX_VALUE;

    /** A ring of one hub is a relay on its own bus, and a ring of two forwards both ways. */
    @Test
    void anyRingOfHubsPassesItsFloodsOn() {
        Seeds.run("rings", 12, seed -> {
            try (var network = new Network(seed, Follower.FOR_EVER)) {
                World world = network.world;
                int size = 1 + world.random.nextInt(4);
                int hops = size == 1 ? 1 : 1 + world.random.nextInt(size - 1);
                int eventSize = world.pick(List.of(400, 4_000, SMALL_LOG / 16));
                int queueSize = world.pick(List.of(16 << 10, 128 << 10));
                var agent = new ArrayList<SimSession>();
                for (int i = 0; i < size; i++) {
                    agent.add(network.client(network.hub(SMALL_LOG * world.pick(List.of(1, 1, 4))), queueSize));
                }
                for (int i = 0; i < size; i++) {
                    SimHub hub = network.hubs.get(i);
                    SimHub next = network.hubs.get((i + 1) % size);
                    for (int hop = 0; hop < hops; hop++) {
                        SimSession to = world.chance(2) ? agent.get((i + 1) % size) : network.client(next, queueSize);
                        network.forward(
                                world.pick(List.of(Style.values())), agent.get(i), "hop" + hop, to, "hop" + (hop + 1));
                    }
                    network.sink(network.client(hub, queueSize), "hop" + hops);
                    for (int floods = 1 + world.random.nextInt(3); floods > 0; floods--) {
                        SimSession client = world.chance(3) ? agent.get(i) : network.client(hub, queueSize);
                        network.flood(client, "hop0", 2 * SMALL_LOG / eventSize, eventSize, 1);
                    }
                }
                assertDelivers(network, world.pick(List.of(2_000, NO_FAULTS)));
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void twoHubsForwardBothWaysWithinTheDefaultHold(Style style) {
        try (var network = new Network(1, Duration.ofSeconds(2))) {
            List<SimSession> agent = List.of(
                    network.client(network.hub(SMALL_LOG), 64 << 10), network.client(network.hub(SMALL_LOG), 64 << 10));
            for (int i = 0; i < 2; i++) {
                network.forward(style, agent.get(i), "in", agent.get(1 - i), "out");
                network.sink(agent.get(i), "out");
                network.flood(network.client(network.hubs.get(i), 64 << 10), "in", 500, 4_000, 1);
            }
            assertDelivers(network, NO_FAULTS);
        }
    }

    /** The agents' logs together are twice the master's. {@code -Dsim.agents=N} makes the fleet larger. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void manySmallHubsForwardBothWaysToOneMaster(boolean broadcast) {
        try (var network = new Network(1, Follower.FOR_EVER)) {
            fleet(network, Integer.getInteger("sim.agents", 8), 4 * SMALL_LOG, broadcast);
            assertDelivers(network, NO_FAULTS);
        }
    }

    /** This is where the promise ends: each event comes back twice, so no log could ever hold them. */
    @Test
    void forwardersThatMultiplyEachOthersEventsCostAHoldAndAGapButNoHang() {
        try (var network = new Network(1, Duration.ofSeconds(2))) {
            List<SimSession> agent = List.of(
                    network.client(network.hub(SMALL_LOG), 64 << 10), network.client(network.hub(SMALL_LOG), 64 << 10));
            for (int i = 0; i < 4; i++) {
                network.forward(Style.POLLER, agent.get(i % 2), "echo", agent.get(1 - i % 2), "echo");
            }
            network.flood(agent.get(0), "echo", 1, 4_000, 1);

            network.run(NO_FAULTS);

            assertThat(network.faults()).first().asString().contains("OVERRUN");
            assertThat(network.expiredHolds()).isPositive();
        }
    }

    /** Each agent floods its own hub with results for the master, while the master floods each, or all at once, with jobs. */
    private static void fleet(Network network, int agents, int masterLogSize, boolean broadcast) {
        int eventSize = 4_000;
        int events = 4 * SMALL_LOG / eventSize;
        int queueSize = SMALL_LOG / 8;
        SimHub master = network.hub(masterLogSize);
        network.sink(network.client(master, queueSize), "ret");
        for (int agent = 0; agent < agents; agent++) {
            SimHub own = network.hub(SMALL_LOG);
            SimSession up = network.client(master, queueSize);
            SimSession down = network.client(own, queueSize);
            network.forward(Style.HANDLER, down, "ret", up, "ret");
            network.forward(Style.HANDLER, up, broadcast ? "job" : "job/" + agent, down, "job");
            network.sink(down, "job");
            network.flood(network.client(own, queueSize), "ret", events, eventSize, 1);
            if (!broadcast) {
                network.flood(network.client(master, queueSize), "job/" + agent, events, eventSize, 1);
            }
        }
        if (broadcast) {
            network.flood(network.client(master, queueSize), "job", events, eventSize, agents);
        }
    }

    private static void assertDelivers(Network network, int faultOneIn) {
        assertThat(network.run(faultOneIn)).as(() -> network.toString()).isTrue();
        assertThat(network.faults()).isEmpty();
        assertThat(network.expiredHolds()).isZero();
    }
}
