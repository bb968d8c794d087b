package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sluice in other people's JVMs. */
class GuestTest implements UnixUnderTest {
    /**
     * Without the first flag Netty leaves a listener with the flight recorder, which no API can take back. The second
     * clears soft references without a shortage of memory, since some reach the loader on JDK 25.
     */
    @Test
    void afterTheLastCloseTheClassLoaderOfSluiceAndNettyIsCollected(Rig rig) {
        List<String> flags = List.of("-Dio.netty.jfr.enabled=false", "-XX:SoftRefLRUPolicyMSPerMB=0");
        Child child = Child.start(rig, Child.java(flags, RedeployProgram.class, rig.address()));

        assertThat(child.awaitExit(0)).endsWith("3 events", "undeployed", "collected");
    }
}
