package dev.sluice.tcp;

import dev.sluice.contract.ForwardingContract;

class TlsForwardingTest extends ForwardingContract implements OverTls {}
