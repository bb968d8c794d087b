package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import java.util.Map;

/** A bridge's process, which can be killed and is then started again, as a supervisor would. */
final class SimBridge {
    private final World world;
    private final SimHub from;
    private final SimHub to;
    private final BridgeOptions options;
    private SimSession source;
    private SimSession target;
    private boolean running;

    SimBridge(World world, SimHub from, SimHub to, BridgeOptions options) {
        this.world = world;
        this.from = from;
        this.to = to;
        this.options = options;
        start();
    }

    void kill() {
        if (running) {
            running = false;
            source.crash();
            target.crash();
            world.schedule(world.skewed(1_000_000_000), this::start);
        }
    }

    /** A killed process's claim can still be on its way, and so can fence its successor. Nothing else may end a bridge. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failed assertion reaches the test through the world.
    private void start() {
        running = true;
        source = client(from);
        target = client(to);
        Bridge bridge = source.bus.bridgeTo(target.bus, options);
        bridge.whenEnded()
                .whenComplete((unused, failure) -> world.schedule(0, () -> {
                    assertThat(failure).hasMessageContaining("another bridge has claimed");
                    kill();
                }));
    }

    private SimSession client(SimHub hub) {
        return new SimSession(
                world,
                hub,
                Map.of(
                        "name",
                        options.name(),
                        "hold",
                        "1d",
                        "queueSize",
                        "" + (1024 + world.skewed(128 << 10)),
                        "peerTimeout",
                        "3s"));
    }
}
