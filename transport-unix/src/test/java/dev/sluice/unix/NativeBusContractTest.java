package dev.sluice.unix;

import dev.sluice.contract.BusContract;

/** The portable contract on {@code io=auto}, which is epoll or kqueue wherever one loads. */
class NativeBusContractTest extends BusContract implements UnixUnderTest {}
