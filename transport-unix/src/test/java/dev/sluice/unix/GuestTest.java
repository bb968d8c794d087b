package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sluice in other people's JVMs. */
class GuestTest implements UnixUnderTest {
    /** Without the flag Netty leaves a listener with the flight recorder, which no API can take back. */
    @Test
    void afterTheLastCloseTheClassLoaderOfSluiceAndNettyIsCollected(Rig rig) {
        Child child = Child.start(
                rig, Child.java(List.of("-Dio.netty.jfr.enabled=false"), RedeployProgram.class, rig.address()));

        assertThat(child.awaitExit(0)).endsWith("3 events", "undeployed", "collected");
    }
}
