package dev.sluice.tcp;

import dev.sluice.contract.RequestsContract;

class TlsRequestsTest extends RequestsContract implements OverTls {}
