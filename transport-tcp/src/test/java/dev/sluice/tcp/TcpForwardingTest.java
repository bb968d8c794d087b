package dev.sluice.tcp;

import dev.sluice.contract.ForwardingContract;

class TcpForwardingTest extends ForwardingContract implements OverTcp {}
