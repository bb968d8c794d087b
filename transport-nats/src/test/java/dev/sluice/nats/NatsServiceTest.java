package dev.sluice.nats;

import dev.sluice.contract.ServiceContract;
import dev.sluice.contract.nats.NeedsNatsServer;

@NeedsNatsServer
class NatsServiceTest extends ServiceContract implements OnNats {}
