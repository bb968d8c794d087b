package dev.sluice.unix;

import dev.sluice.contract.BusContract;

/** The portable contract on {@code io=nio}. */
class NioBusContractTest extends BusContract implements NioUnderTest {}
