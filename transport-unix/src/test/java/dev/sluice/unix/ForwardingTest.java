package dev.sluice.unix;

import dev.sluice.contract.ForwardingContract;

class ForwardingTest extends ForwardingContract implements UnixUnderTest {}
