package dev.sluice.nats;

import dev.sluice.contract.BridgeContract;
import dev.sluice.contract.nats.NeedsNatsServer;

@NeedsNatsServer
class NatsBridgeTest extends BridgeContract implements OnNats {}
