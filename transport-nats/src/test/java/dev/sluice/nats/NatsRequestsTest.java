package dev.sluice.nats;

import dev.sluice.contract.RequestsContract;
import dev.sluice.contract.nats.NeedsNatsServer;

@NeedsNatsServer
class NatsRequestsTest extends RequestsContract implements OnNats {}
