package dev.sluice.unix;

import dev.sluice.Options;
import dev.sluice.contract.socket.SocketContract;

/** The socket suite on the JDK's own sockets. */
class NioSocketTest extends SocketContract implements UnixUnderTest {
    @Override
    public Options hubOptions() {
        return Options.defaults().with("io", "nio");
    }

    @Override
    public Options clientOptions() {
        return hubOptions();
    }
}
