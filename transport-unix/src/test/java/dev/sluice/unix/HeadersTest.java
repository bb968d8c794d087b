package dev.sluice.unix;

import dev.sluice.contract.HeadersContract;

class HeadersTest extends HeadersContract implements UnixUnderTest {}
