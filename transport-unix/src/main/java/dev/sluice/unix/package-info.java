/**
 * The {@code unix:} transport: a directory with two sockets and a lock. Files are handled on the thread that binds or
 * closes, or on a worker, never on a loop.
 */
@NullMarked
package dev.sluice.unix;

import org.jspecify.annotations.NullMarked;
