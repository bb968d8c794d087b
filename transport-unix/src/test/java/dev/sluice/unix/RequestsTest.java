package dev.sluice.unix;

import dev.sluice.contract.RequestsContract;

class RequestsTest extends RequestsContract implements UnixUnderTest {}
