package dev.sluice.tcp;

import dev.sluice.contract.socket.SocketContract;
import org.junit.jupiter.api.Tag;

@Tag("long")
class TlsSocketTest extends SocketContract implements OverTls, NetworkCases {}
