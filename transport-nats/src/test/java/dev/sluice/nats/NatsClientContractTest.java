package dev.sluice.nats;

import dev.sluice.contract.ClientContract;
import dev.sluice.contract.nats.NeedsNatsServer;

@NeedsNatsServer
class NatsClientContractTest extends ClientContract implements OnNats {}
