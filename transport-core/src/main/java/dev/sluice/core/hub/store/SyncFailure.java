package dev.sluice.core.hub.store;

import java.io.IOException;

/**
 * A sync failed. Linux may have dropped the dirty pages and says so only once, so a sync is never tried again. Unlike an
 * {@code IOException}, this ends the store.
 */
final class SyncFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    SyncFailure(IOException cause) {
        super(Causes.of(cause), cause);
    }
}
