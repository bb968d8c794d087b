package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Presence;
import dev.sluice.PresenceListener;
import dev.sluice.core.wire.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How clients leave, in simulated time. */
class PresenceScenarioTest implements PresenceListener {
    private final World world = new World(1);
    private final SimHub hub = new SimHub(world, Map.of("logSize", "4MiB", "peerTimeout", "3s"));
    private final List<String> told = new ArrayList<>();

    @Test
    void anAgentThatFallsSilentLeavesByTimeout() {
        watch();
        world.onlyNetwork = true;
        SimSession agent = new SimSession(world, hub, Map.of("name", "web1"));
        world.runFor(Duration.ofSeconds(1));

        agent.freeze();

        assertThat(awaitTold(3)).containsExactly("snapshot [master]", "join web1", "TIMEOUT web1");
    }

    @Test
    void aClientOfTheFirstReleaseWithOneConnectionIsPresentToo() {
        watch();

        new SimPeer(world, hub, Role.PULL, "sender").crash();

        assertThat(awaitTold(3)).containsExactly("snapshot [master]", "join sender", "CUT sender");
    }

    private void watch() {
        var watch = new SimSession(world, hub, Map.of("name", "master")).bus.watchPresenceAsync(this);
        world.runUntil("it watches", watch::isDone);
    }

    private List<String> awaitTold(int lines) {
        world.runUntil("the watch is told", () -> told.size() >= lines);
        return told;
    }

    @Override
    public void onSnapshot(List<Presence> clients) {
        told.add("snapshot " + clients.stream().map(Presence::name).toList());
    }

    @Override
    public void onJoin(Presence client) {
        told.add("join " + client.name());
    }

    @Override
    public void onLeave(Presence client, Presence.Departure how) {
        told.add(how + " " + client.name());
    }
}
