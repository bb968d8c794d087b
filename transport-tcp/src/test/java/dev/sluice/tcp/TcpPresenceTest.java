package dev.sluice.tcp;

import dev.sluice.contract.PresenceContract;

class TcpPresenceTest extends PresenceContract implements OverTcp {}
