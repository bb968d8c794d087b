package dev.sluice.unix;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.Bus;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Users whom the kernel cannot name, or whose uid does not fit a signed number. A user namespace makes both. */
@EnabledOnOs(OS.LINUX)
class IdentityTest implements UnixUnderTest {
    @Test
    void anUnmappedUserHasNoIdentity(Rig rig) throws Exception {
        assertSeenAs("NONE:", rig, "unshare", "--user");
    }

    @Test
    void aLargeUidIsNamedByItsUnsignedNumber(Rig rig) throws Exception {
        assertSeenAs("OS_USER:3000000000", rig, "unshare", "--map-user=3000000000");
    }

    private static void assertSeenAs(String sender, Rig rig, String... namespace)
            throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(namespace));
        command.add("true");
        assumeTrue(new ProcessBuilder(command).start().waitFor() == 0, "user namespaces are not allowed here");
        String[] addresses = {rig.freshAddress() + "?io=epoll", rig.freshAddress() + "?io=nio"};
        command.remove("true");
        command.addAll(Child.java(List.of(), IdentityProgram.class, addresses));

        Child hub = Child.start(rig, command);

        for (String address : addresses) {
            hub.expect("ready");
            try (Bus bus = Bus.connect(address, rig.clientOptions())) {
                bus.publish("a", Payloads.numbered(0));
            }
            hub.expect(sender);
        }
    }
}
