package dev.sluice.unix;

import dev.sluice.contract.PresenceContract;

class PresenceTest extends PresenceContract implements UnixUnderTest {}
