package dev.sluice.core.hub.store;

/** What the pieces of an open store share. */
record Parts(StoreConfig config, Disk disk, Identity identity, Catalog catalog, Syncs syncs, Store.Listener listener) {}
