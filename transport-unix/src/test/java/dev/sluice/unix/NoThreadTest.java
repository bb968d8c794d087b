package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.SluiceException;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A process that can start no more threads, as under a container's limit. Only Linux enforces the limit used here. */
@EnabledOnOs(OS.LINUX)
class NoThreadTest implements UnixUnderTest {
    @Test
    void aHubThatGetsNoThreadFailsLoudlyAndItsCloseFreesTheAddress(Rig rig) throws IOException {
        Child hub = starved(rig, "hub");
        assertThat(hub.line()).startsWith("FAILED cannot start an I/O thread").contains("ulimit -u");

        assertThatThrownBy(rig::bus).isInstanceOf(SluiceException.class);

        hub.tell("status");
        assertThat(hub.line()).startsWith("FAILED the hub has closed because it could not start a thread");
        hub.tell("close");
        hub.expect("told FAILED");
        hub.expect("returned");
        assertThat(rig.hub().addresses()).containsExactly(rig.address());
    }

    @Test
    void aBusThatGetsNoThreadWakesItsCallersAndItsCloseTellsTheListener(Rig rig) {
        rig.hub();

        Child bus = starved(rig, "bus");

        assertThat(bus.line())
                .startsWith("FAILED the bus has closed because it could not start a thread")
                .contains("ulimit -u");
        assertThat(bus.line()).startsWith("FAILED the bus has closed");
        assertThat(bus.awaitExit(0)).containsExactly("told FAILED");
    }

    /** Root has no limit on threads, so the child gets stacks of 1 GiB in an address space of 20. */
    private static Child starved(Rig rig, String role) {
        var command =
                new ArrayList<>(List.of("sh", "-c", "ulimit -v 20971520 && MALLOC_ARENA_MAX=1 exec \"$@\"", "sh"));
        command.addAll(
                Child.java(List.of("-Xss1g", "-Xmx64m", "-Xlog:disable"), StarvedProgram.class, role, rig.address()));
        Child child = Child.start(rig, command);
        child.expect(StarvedProgram.STARVED);
        return child;
    }
}
