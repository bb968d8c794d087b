package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.SocketContract;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;

/** The socket suite on the default backend: epoll on Linux, NIO elsewhere. */
class AutoSocketTest extends SocketContract implements UnixUnderTest {
    @Test
    void autoIsNative(Rig rig) {
        assertThat(rig.hub().status().io()).isEqualTo(OS.LINUX.isCurrentOs() ? "epoll" : "nio");
    }
}
