package dev.sluice.nats;

import dev.sluice.contract.HeadersContract;
import dev.sluice.contract.nats.NeedsNatsServer;

@NeedsNatsServer
class NatsHeadersTest extends HeadersContract implements OnNats {}
