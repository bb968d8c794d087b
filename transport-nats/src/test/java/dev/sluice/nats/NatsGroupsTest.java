package dev.sluice.nats;

import dev.sluice.contract.GroupsContract;
import dev.sluice.contract.nats.NeedsNatsServer;

@NeedsNatsServer
class NatsGroupsTest extends GroupsContract implements OnNats {}
