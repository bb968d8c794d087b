package dev.sluice.unix;

import dev.sluice.contract.socket.SocketContract;
import org.junit.jupiter.api.Tag;

/** The socket suite on the JDK's own sockets. */
@Tag("long")
class NioSocketTest extends SocketContract implements NioUnderTest {}
