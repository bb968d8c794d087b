package dev.sluice.unix.store;

import dev.sluice.contract.RequestsContract;

class StoredRequestsTest extends RequestsContract implements OnAStore {}
