package dev.sluice.tcp;

import dev.sluice.contract.BridgeContract;

class TlsBridgeTest extends BridgeContract implements OverTls {}
