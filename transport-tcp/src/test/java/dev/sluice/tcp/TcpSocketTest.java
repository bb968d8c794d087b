package dev.sluice.tcp;

import dev.sluice.contract.socket.SocketContract;

class TcpSocketTest extends SocketContract implements OverTcp, NetworkCases {}
