/**
 * The log on disk: segments, syncing, recovery, retention and reading. One thread writes and another reads, and no other
 * touches a file. docs/storage.md has the format.
 */
@NullMarked
package dev.sluice.core.hub.store;

import org.jspecify.annotations.NullMarked;
