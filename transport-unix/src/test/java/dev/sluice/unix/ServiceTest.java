package dev.sluice.unix;

import dev.sluice.contract.ServiceContract;

class ServiceTest extends ServiceContract implements UnixUnderTest {}
