/**
 * The API: {@link dev.sluice.Hub} owns an address, and {@link dev.sluice.Bus} publishes and subscribes there. Every
 * type is thread-safe or immutable, and none starts a thread of its own; transports do.
 */
@NullMarked
package dev.sluice;

import org.jspecify.annotations.NullMarked;
