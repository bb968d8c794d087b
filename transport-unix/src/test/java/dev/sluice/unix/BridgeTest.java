package dev.sluice.unix;

import dev.sluice.contract.BridgeContract;

class BridgeTest extends BridgeContract implements UnixUnderTest {}
