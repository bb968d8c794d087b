package dev.sluice.unix;

import dev.sluice.contract.BusContract;

/** The portable contract on {@code io=auto}, which is epoll wherever that loads. */
class NativeBusContractTest extends BusContract implements UnixUnderTest {}
