package dev.sluice.unix.store;

import dev.sluice.contract.PresenceContract;

class StoredPresenceTest extends PresenceContract implements OnAStore {}
