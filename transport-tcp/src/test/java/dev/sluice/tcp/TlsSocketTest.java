package dev.sluice.tcp;

import dev.sluice.contract.socket.SocketContract;

class TlsSocketTest extends SocketContract implements OverTls, NetworkCases {}
