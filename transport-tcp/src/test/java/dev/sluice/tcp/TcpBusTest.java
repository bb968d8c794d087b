package dev.sluice.tcp;

import dev.sluice.contract.BusContract;

class TcpBusTest extends BusContract implements OverTcp {}
