package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Hub;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class AwaitClosedTest implements UnixUnderTest {
    @Test
    void itReturnsOnceTheAddressIsFree(Rig rig) {
        Hub hub = rig.hub();
        Future<Hub> successor = rig.call(() -> {
            hub.awaitClosed();
            return rig.hub();
        });
        rig.bus().status();
        assertThat(successor).isNotDone();

        hub.close();

        assertThat(Await.result(successor).addresses()).containsExactly(rig.address());
        hub.awaitClosed();
    }

    @Test
    void itThrowsTheFailureThatClosedTheHub(Rig rig) throws IOException {
        Hub hub = rig.hub();
        Path socket = UnixUnderTest.directoryOf(rig.address()).resolve("pub.sock");

        Files.move(Files.createFile(socket.resolveSibling("foreign")), socket, StandardCopyOption.ATOMIC_MOVE);

        assertThat(Expect.failure(Reason.FAILED, hub::awaitClosed)).hasMessageContaining("is in the way");
    }

    @Test
    void anInterruptEndsTheWaitAndNotTheHub(Rig rig) {
        Hub hub = rig.hub();

        Thread.currentThread().interrupt();
        Expect.failure(Reason.INTERRUPTED, hub::awaitClosed);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(hub.status().addresses()).containsExactly(rig.address());
    }
}
