package dev.sluice.unix;

import dev.sluice.contract.socket.SocketContract;

/** The socket suite on the JDK's own sockets. */
class NioSocketTest extends SocketContract implements NioUnderTest {}
