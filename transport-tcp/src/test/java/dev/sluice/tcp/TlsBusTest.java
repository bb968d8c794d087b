package dev.sluice.tcp;

import dev.sluice.contract.BusContract;

class TlsBusTest extends BusContract implements OverTls {}
